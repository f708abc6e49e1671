# PyInstaller's recipe. bundle.py runs it.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from contents import UNWANTED_MODULES, kept
from icons import write_icon
from notices import write_notices

FILE_TYPES = {"slopewise": "Slopewise document", "slopewise-lesson": "Slopewise lesson"}

found = Analysis(
    ["entry.py"],
    datas=[
        *collect_data_files("slopewise"),
        *collect_data_files("chardet"),
        *collect_data_files("latex2mathml"),
        *collect_data_files("ziafont"),
        *collect_data_files("ziamath"),
        *copy_metadata("slopewise", recursive=True),
    ],
    hiddenimports=[
        *collect_submodules("chardet"),  # compiled, so its imports cannot be read
        *("ziafont.fonts", "ziamath.fonts"),
        "PySide6.QtOpenGL",
    ],
    excludes=UNWANTED_MODULES,
    # Numba caches only what has a source file, and the cache's name is a digest of these.
    module_collection_mode={"slopewise.learn": "py"},
)
binaries, datas = kept(found.binaries), kept(found.datas)
shipped = [entry for entry in datas if ".dist-info" not in entry[0]]
write_notices([*found.pure, *binaries, *shipped], Path(workpath, "licences"))

icon = None
if extension := {"win32": "ico", "darwin": "icns"}.get(sys.platform):
    icon = str(Path(workpath, f"icon.{extension}"))
    write_icon(Path(icon))

modules = PYZ(found.pure)


def program(name, **options):
    return EXE(modules, found.scripts, name=name, exclude_binaries=True, icon=icon, **options)


mac = sys.platform == "darwin"
programs = [program("slopewise", console=sys.platform == "linux", argv_emulation=mac)]
if sys.platform == "win32":  # where a program with no console cannot print
    programs.append(program("slopewise-cli", console=True))
folder = COLLECT(*programs, binaries, datas, name="slopewise")

if mac:
    BUNDLE(
        folder,
        name="Slopewise.app",
        icon=icon,
        version=version("slopewise"),
        bundle_identifier="slopewise.app",
        info_plist={
            "LSEnvironment": {"SLOPEWISE_FROM_DESKTOP": "1"},
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeExtensions": [extension],
                    "CFBundleTypeName": name,
                    "CFBundleTypeRole": "Editor",
                }
                for extension, name in FILE_TYPES.items()
            ],
        },
    )
