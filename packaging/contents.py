"""What the self-contained app leaves out, of all that PyInstaller finds."""

import os
import re
import sys
from pathlib import Path, PurePath

# A PyInstaller entry: its path in the app, the file it comes from, and its kind.
Entry = tuple[str, str, str]

UNWANTED_MODULES = [
    *("av", "readline"),  # both bring libraries under the GPL
    *("_curses", "_sqlite3", "_ssl", "_hashlib", "ssl", "_uuid", "tkinter"),
    *("pip", "pkg_resources", "setuptools", "pyqtgraph.opengl"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"),
    *("scipy.integrate", "scipy.interpolate", "scipy.ndimage", "scipy.signal", "scipy.stats"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
]

# All of these are under the LGPL, which some of Qt's other modules are not.
_QT_MODULES = {
    *("Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "Widgets"),
    *("WaylandClient", "WlShellIntegration", "XcbQpa"),
}
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|cocoa|windows)\b"
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|(imageformats|iconengines)/(lib)?q(svg|jpeg)"
    r"|platformthemes/|xcbglintegrations/|wayland-"
)

# Linux's own libraries stay the user's: the graphics driver fails beside an older copy of
# libstdc++ or libxcb. These are the exceptions, which a desktop may well lack.
_SYSTEM_LIBRARIES = re.compile(
    r"lib(python3|bz2|ffi|lzma|mpdec|xkbcommon"
    r"|xcb-(cursor|icccm|image|keysyms|render|shape|util|xkb))"
)


def kept(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if _is_wanted(entry)]


def is_system_library(entry: Entry) -> bool:
    _, source, kind = entry
    installed = Path(source).is_relative_to(sys.prefix)
    return sys.platform == "linux" and kind == "BINARY" and not installed


def _is_wanted(entry: Entry) -> bool:
    name, source, kind = entry
    if kind == "SYMLINK":  # it goes where its target goes
        name = os.path.normpath(PurePath(name).parent / source)
    path = PurePath(name).as_posix()
    if is_system_library(entry):
        return bool(_SYSTEM_LIBRARIES.match(path))
    if path.startswith("PySide6/"):
        if "/plugins/" in path:
            return bool(_QT_PLUGINS.match(path.partition("/plugins/")[2]))
        if module := re.search(r"/(?:lib)?Qt6?([A-Z]\w+)\.", path):
            return module[1] in _QT_MODULES
        return "/translations/" not in path
    if ".dist-info/" in path:  # the rest would give away paths of the machine that built it
        return path.endswith("/METADATA")
    return True
