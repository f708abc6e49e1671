"""A run as a NumPy script that stands alone, with only the lines that this run needs."""

import textwrap
from pathlib import Path

from slopewise.data.dataset import Dataset
from slopewise.document.document import Document
from slopewise.document.playthrough import begun
from slopewise.files.atomic import atomic_text
from slopewise.files.csv_out import data_lines
from slopewise.files.script import descent, features, local, solvers
from slopewise.files.script.source import Source
from slopewise.learn.algorithms import METHODS
from slopewise.learn.run import Progress
from slopewise.learn.stage import Stage


def write_script(document: Document, path: Path) -> str | None:
    """Gives the script's own remark on where it starts, if that is not step 0."""
    source = Source()
    if runs := begun(document).progress:
        data, title = _parametric(source, runs[0])
    else:
        data, title = document.data, document.settings.row.title
        local.add_model(source, data, document.settings)
    with atomic_text(path) as stream:
        stream.write(_opening(source, title, data))
        stream.writelines(data_lines(data, " ", ()))
        stream.write('"""\n\ndata = np.loadtxt(DATA.splitlines(), ndmin=2)\n')
        stream.write(f"print(json.dumps({source.name}(data[:, :-1], data[:, -1]).tolist()))\n")
    return " ".join(source.remarks) or None


def _parametric(source: Source, run: Progress) -> tuple[Dataset, str]:
    stage = Stage.of(run.leg, watched=True)
    settings, method = stage.settings, stage.settings.chosen_method
    assert method is not None
    if first := run.leg.first.step:
        source.remarks.append(
            f"This run was last edited at step {first:,}; the script goes on from the model that "
            "was saved there."
        )
    features.add_split(source, stage.problem.design.split, settings)
    features.add_expansion(source, stage.problem.design)
    if settings.descends:
        descent.add_descent(source, stage, run)
    else:
        solvers.add_solver(source, stage, run.state)
    features.add_way_back(source, stage.problem.design)
    return stage.data, f"{settings.row.title}: {METHODS[method].title}"


def _opening(source: Source, title: str, data: Dataset) -> str:
    """Users' text appears only through `repr`, so it can never become code."""
    about = " ".join([f"It needs only NumPy, and prints {source.prints}.", *source.remarks])
    names = f"COLUMNS = {[*data.feature_names, data.target_name]!r}\n"
    if data.classes:
        names += f"CLASSES = {list(data.classes)!r}  # the last column counts them from 0\n"
    head = f'"""{title}. Exported from Slopewise.\n\n{textwrap.fill(about, 96)}\n"""'
    return f'{head}\n\n{source.text()}\n\n\n{names}DATA = """\\\n'
