"""The stated limits. Input past one is refused before memory is spent on it."""

from slopewise.data.errors import InputError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 400_000_000  # rows × columns, also after polynomial expansion
MAX_WEIGHTS = 2_500  # over all classes
MAX_CLASSES = 10
MAX_DEGREE = 15
MAX_LOCAL_FEATURES = 100  # each query solves a system of this size
MAX_MAGNITUDE = 1e75  # sums of squares, and their squares, stay finite
LEAST_RANGE = 1e-140  # of a feature that varies; its square does not underflow
MAX_UNPACKED_BYTES = 4 * 2**30


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "values (rows × columns)"),
    ):
        if count > limit:
            raise InputError(f"That is {count:,} {what}; the limit is {limit:,}.")
