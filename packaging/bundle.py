"""Builds the self-contained app in dist/, tries it and packs it, for `bootstrap.py build`."""

import json
import math
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from icons import SOURCE as ICON
from scipy.io import savemat

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build", ROOT / "dist"
APP = DIST / "slopewise"
SYSTEM, PROGRAM = {
    "linux": ("linux", APP / "slopewise"),
    "darwin": ("macos", APP / "Slopewise.app/Contents/MacOS/slopewise"),
    "win32": ("windows", APP / "slopewise-cli.exe"),
}[sys.platform]


def main() -> None:
    freeze()
    furnish()
    try_out()
    print(f"Built {PROGRAM}\nPacked {pack()}")


def freeze() -> None:
    places = ["--workpath", str(WORK), "--distpath", str(DIST)]
    options = ["--noconfirm", "--clean", "--log-level", "WARN", *places]
    run(sys.executable, "-m", "PyInstaller", *options, HERE / "slopewise.spec")
    if SYSTEM == "macos":  # the .app holds a copy of the folder
        shutil.rmtree(APP)
        APP.mkdir()
        shutil.move(DIST / "Slopewise.app", APP)
    if SYSTEM == "linux":
        # Only these: strip breaks libraries whose wheels were repaired with patchelf.
        patterns = "libpython*", "lib-dynload/*.so", "libllvmlite.so"
        run("strip", *(file for each in patterns for file in APP.rglob(each)))


def furnish() -> None:
    shutil.copytree(WORK / "slopewise" / "licences", APP / "licences")
    for file in (ROOT / "LICENSE", ROOT / "THIRD-PARTY.md", *(HERE / SYSTEM).glob("*")):
        shutil.copy(file, APP)
    if SYSTEM == "linux":
        shutil.copy(ICON, APP / "slopewise.svg")


def try_out() -> None:
    """It must read tables, train, keep its compiled code for the next start, and draw."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, arrays, cache = folder / "line.csv", folder / "line.mat", folder / "cache"
        savemat(arrays, {"X": [[0], [1], [2], [3]], "y": [[1], [3], [5], [7]]})
        table.write_text("größe,y\n0,1\n1,3\n2,5\n3,7\n", "cp1252")
        environment = {"NUMBA_CACHE_DIR": str(cache), "SLOPEWISE_HOME": name}

        def fit(data: Path) -> dict[Path, int]:
            answer = json.loads(run(PROGRAM, "fit", data, "--json", **environment))
            pairs = zip(answer["coefficients"], (1, 2), strict=True)
            if not all(math.isclose(*pair, rel_tol=1e-3) for pair in pairs):
                sys.exit(f"The app did not learn y = 1 + 2x: {answer}")
            return {file: file.stat().st_mtime_ns for file in cache.rglob("*.nbc")}

        if not (compiled := fit(table)) or fit(arrays) != compiled:
            sys.exit("The app compiles its learning code at every start.")
        picture = ["--output", folder / "line.png"]
        run(PROGRAM, "export", table, *picture, QT_QPA_PLATFORM="offscreen", **environment)


def pack() -> str:
    name = str(DIST / f"slopewise-{version('slopewise')}-{SYSTEM}-{platform.machine().lower()}")
    return shutil.make_archive(name, "zip" if SYSTEM == "windows" else "gztar", DIST, APP.name)


def run(*command: str | Path, **environment: str) -> bytes:
    return subprocess.check_output(command, env=os.environ | environment)


if __name__ == "__main__":
    main()
