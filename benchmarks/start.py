"""Whole processes, from launch to their first result."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

_LEAVE_AT_FIRST_PAINT = """
import os, pyqtgraph as pg
paint = pg.GraphicsView.paintEvent
def leave(view, event):
    paint(view, event)
    os._exit(0)
pg.GraphicsView.paintEvent = leave
"""
_OURS = "from slopewise.cli import main; main([])"
_BARE = "pg.mkQApp(); w = pg.PlotWidget(); w.resize(1280, 720); w.show(); pg.exec()"


def _best(*commands, turns=7):
    best = [np.inf] * len(commands)
    for _ in range(turns):
        for index, command in enumerate(commands):
            start = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def first_paint():
    ours, bare = _best(
        *(["-c", f"import PySide6\n{_LEAVE_AT_FIRST_PAINT}{code}"] for code in (_OURS, _BARE))
    )
    yield (
        "start to first paint, of a bare pyqtgraph window",
        ours / bare,
        "<=",
        2,
        f"{ours:.2f} s, {bare:.2f} s",
    )


def first_compile():
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        from benchmarks.window import FRAME, Bench

        settle, Bench.settle = Bench.settle, lambda bench: bench.app.processEvents()
        bench, began = Bench(), time.perf_counter()
        stall = bench.longest_stall(lambda: settle(bench))
        detail = f"ready in {time.perf_counter() - began:.0f} s"
        yield "longest stall in frames, first-ever compile", stall / FRAME, "", 0, detail


def command_line():
    theirs = (
        "import sys, pandas, sklearn.linear_model as sk; table = pandas.read_csv(sys.argv[1]); "
        "print(sk.LinearRegression().fit(table.iloc[:, :-1], table.y).coef_)"
    )
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100, 10**6):
            path = str(Path(folder) / "table.csv")
            table = np.random.default_rng().standard_normal((rows, 4))
            np.savetxt(path, table, "%.6f", ",", header="a,b,c,y", comments="")
            ours, script = _best(["-m", "slopewise", "fit", path], ["-c", theirs, path], turns=3)
            what = f"slopewise fit against a scikit-learn script, {rows:,} rows"
            yield what, script / ours, "", 0, f"{ours:.2f} s, {script:.2f} s"
