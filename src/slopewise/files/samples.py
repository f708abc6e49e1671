"""The real data sets of the Samples menu."""

from dataclasses import dataclass, replace
from pathlib import Path

from slopewise.data.dataset import Dataset
from slopewise.files.tables import Table, read_table, select

_FOLDER = Path(__file__).with_name("sample_data")
_PENGUINS = "Palmer penguins: Horst, Hill and Gorman; Palmer Station LTER. CC0."
_ANSCOMBE = "F. J. Anscombe (1973), Graphs in Statistical Analysis."


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    credit: str
    file: str
    columns: tuple[tuple[str, str], ...]  # as named in the file and on the axes; the target last

    def load(self) -> Dataset:
        table = read_table(_FOLDER / self.file)
        columns = tuple(replace(table.column(key), name=shown) for key, shown in self.columns)
        return select(Table(columns), target=len(columns))


_FLIPPER = ("flipper_length_mm", "flipper length (mm)")

SAMPLES = (
    Sample(
        "penguin-species",
        "Penguins: species",
        _PENGUINS,
        "penguins.csv",
        (("bill_length_mm", "bill length (mm)"), _FLIPPER, ("species", "species")),
    ),
    Sample(
        "penguin-mass",
        "Penguins: body mass",
        _PENGUINS,
        "penguins.csv",
        (_FLIPPER, ("body_mass_g", "body mass (g)")),
    ),
    *(
        Sample(
            f"anscombe-{number}",
            f"Anscombe {title}",
            _ANSCOMBE,
            "anscombe.csv",
            (("x4" if number == 4 else "x", "x"), (f"y{number}", "y")),
        )
        for number, title in enumerate(
            ("I: a line", "II: a curve", "III: an outlier", "IV: one far point"), 1
        )
    ),
)
