"""python -m benchmarks [NAME ...]: each figure is a ratio measured within this run."""

import compileall
import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import slopewise

GROUPS = {
    "training": ["stochastic", "direct", "batch_step", "local_curve", "first_landscape"],
    "window": [
        "flat_out",
        "frames_2d",
        "frames_all",
        "stalls",
        "stalls_at_ten_million",
        "race",
        "memory",
        "paused",
    ],
    "start": ["first_paint", "first_compile", "command_line"],
}


def main(wanted: list[str]) -> None:
    compileall.compile_dir(Path(slopewise.__file__).parent, quiet=1)
    print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores")
    for module, names in GROUPS.items():
        for name in names:
            if not wanted or module in wanted or name in wanted:
                _run(module, name)


def _run(module: str, name: str) -> None:
    """In a process of its own, so that no benchmark warms or fills memory for another."""
    program = (
        f"import json, os; from benchmarks.{module} import {name}\n"
        f"for row in {name}(): print(json.dumps(row), flush=True)\n"
        "os._exit(0)"
    )
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"]
    headless = module != "training" and sys.platform == "linux" and "DISPLAY" not in os.environ
    command = [*screen * headless, sys.executable, "-c", program]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            command, env={**os.environ, "SLOPEWISE_HOME": home}, stdout=subprocess.PIPE, text=True
        ) as child,
    ):
        for line in child.stdout:
            what, ratio, sense, target, detail = json.loads(line)
            holds = not sense or (ratio >= target if sense == ">=" else ratio <= target)
            aim = f"{sense} {target:g}" if sense else ""
            print(
                f"{what:<58}{ratio:8.2f} {aim:<8}{'' if holds else 'SHORT':<6}{detail}", flush=True
            )
    if child.returncode:
        sys.exit(f"{name} failed")


main(sys.argv[1:])
