"""Tables in: text, workbooks and array files, and the choice of a data set from them."""

from slopewise.files.tables.reading import parse_text, read_table
from slopewise.files.tables.selection import select
from slopewise.files.tables.table import Column, ReadOptions, Table

__all__ = ["Column", "ReadOptions", "Table", "parse_text", "read_table", "select"]
