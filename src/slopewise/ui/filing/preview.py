"""What the preview of a table shows. It is worked out on the loader's thread."""

from dataclasses import dataclass, field, replace

from slopewise.data.dataset import Dataset
from slopewise.data.errors import InputError
from slopewise.files.tables import Table
from slopewise.files.tables.selection import class_counts
from slopewise.files.tables.source import Choices, TableSource
from slopewise.files.tables.table import Progress, SheetError
from slopewise.ui.filing.plain import in_controls

_MOST_CLASSES = 200  # that are listed to choose from
_RAW_BYTES, _RAW_LINES = 16_000, 100


@dataclass(frozen=True, eq=False)
class Preview:
    source: TableSource
    table: Table | None = None  # None if the file cannot be read
    data: Dataset | None = None  # None if, besides, the choices give no data set
    problem: str = ""
    target: str = ""
    features: tuple[str, ...] = ()
    has_classes: bool = False
    classes: dict[str, int] = field(default_factory=dict)  # of the target, kept or not
    sheets: tuple[str, ...] = ()
    raw: str = ""  # the first lines of a text that cannot be read


def preview_of(source: TableSource, table: Table | None, progress: Progress) -> Preview:
    """Without a table, the source is read."""
    if table is None:
        try:
            table = source.read(progress)
        except SheetError as error:
            return Preview(source, problem=in_controls(str(error)), sheets=error.sheets)
        except InputError as error:
            return Preview(source, problem=in_controls(str(error)), raw=_first_lines(source))
        source = replace(source, choices=_still_valid(source.choices, table))
    choices, data, problem = source.choices, None, ""
    target = table.column(choices.target or table.default_target)
    try:
        data = choices.applied_to(table)
        data = replace(data, notes=tuple(map(in_controls, data.notes)))
    except InputError as error:
        problem = in_controls(str(error))
    progress(1.0)
    usual = "classes" if target.is_text and not target.problem else "numbers"
    has_classes = bool(data.classes) if data is not None else (choices.task or usual) == "classes"
    return Preview(
        source,
        table,
        data,
        problem,
        target.name,
        table.features_for(target.name) if choices.features is None else choices.features,
        has_classes,
        class_counts(target, _MOST_CLASSES) if has_classes else {},
        table.sheets,
    )


def _still_valid(choices: Choices, table: Table) -> Choices:
    """Read in another way, a table may have other columns, and other values in them."""
    try:
        target = table.column(choices.target or table.default_target)
        features = choices.features and tuple(table.column(key).name for key in choices.features)
    except InputError:
        return Choices()
    choices = replace(choices, target=choices.target and target.name, features=features)
    if choices.positive is None and not choices.without:
        return choices
    names = {name.casefold(): name for name in class_counts(target, _MOST_CLASSES)}
    without = tuple(names[key] for name in choices.without if (key := name.casefold()) in names)
    return replace(
        choices, positive=names.get((choices.positive or "").casefold()), without=without
    )


def _first_lines(source: TableSource) -> str:
    text = source.text[:_RAW_BYTES]
    if source.paths and source.paths[0].is_file():
        try:
            with source.paths[0].open(encoding="utf-8-sig", errors="replace") as stream:
                text = stream.read(_RAW_BYTES)
        except OSError:
            return ""
    lines = [] if "\0" in text else text.splitlines()[:_RAW_LINES]
    return "\n".join(f"{number:>3}   {line[:300]}" for number, line in enumerate(lines, 1))
