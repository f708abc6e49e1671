"""Gathers the licence of everything that goes into the self-contained app."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from contents import Entry, is_system_library
from ziafont import Font

# Texts that a package's wheel lacks. Shiboken is a part of Qt for Python.
_SUPPLIED = Path(__file__).with_name("licences")
_SHARES_WITH = {"shiboken6": "pyside6-essentials"}
_NOTICE = re.compile(r"licen[cs]e|copying|notice|/sboms/python-calamine", re.IGNORECASE)


def write_notices(entries: list[Entry], folder: Path) -> None:
    """One folder for each package. One with no licence text stops the build."""
    shutil.rmtree(folder, ignore_errors=True)
    sources = {Path(source).resolve() for _, source, _ in entries if source}
    for package in distributions():
        files = {Path(str(file.locate())).resolve() for file in package.files or ()}
        # PyInstaller's launcher is no entry, and Slopewise is installed as a link.
        if files & sources or package.name in ("pyinstaller", "slopewise"):
            _copy_all(dict(_texts_of(package)), folder / f"{package.name}-{package.version}")
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    python = {text.name: text for place in places for text in place.glob("LICENSE.txt")}
    _copy_all(python, folder / f"Python-{sysconfig.get_python_version()}")
    for name, source, _ in filter(is_system_library, entries):
        if not name.startswith("libpython"):
            _copy_all(_debian_texts(Path(source)), folder / name.partition(".so")[0])
    for font in (source for source in sources if source.suffix == ".ttf"):
        names = Font(font).info.names
        (folder / f"{font.stem}.txt").write_text(f"{names.copyright}\n\n{names.license}\n", "utf-8")


def _texts_of(package: Distribution) -> Iterator[tuple[str, Path]]:
    for file in package.files or ():
        if _NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc"):
            yield "/".join(file.parts[1:]).removeprefix("licenses/"), Path(str(file.locate()))
    name = package.name.lower().replace("_", "-")
    yield from ((text.name, text) for text in (_SUPPLIED / _SHARES_WITH.get(name, name)).glob("*"))


def _debian_texts(library: Path) -> dict[str, Path]:
    if not shutil.which("dpkg-query"):
        sys.exit("Build on Debian or Ubuntu: their packages supply the system libraries' licences.")
    search = ["dpkg-query", "--search", f"*/{library.resolve().name}"]
    package = subprocess.run(search, capture_output=True, text=True).stdout.partition(":")[0]
    return {text.name: text for text in Path("/usr/share/doc", package).glob("copyright")}


def _copy_all(texts: dict[str, Path], folder: Path) -> None:
    if not texts:
        sys.exit(f"No licence text was found for {folder.name}. See {_SUPPLIED}.")
    for name, source in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
