"""Tables, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from shapefit.data.text import number

Rows: TypeAlias = Iterator[tuple[str, list[str]]]  # each with its place, for messages

_MOST_TITLE_ROWS = 50
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def find_table(text: str, is_header: Callable[[list[str]], bool]) -> tuple[list[str], Rows] | None:
    """The header and the rows below it, with whichever separator reveals a header."""
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter)
        for _, cells in islice(rows, _MOST_TITLE_ROWS):
            if is_header([cell.casefold() for cell in cells]):
                return cells, _as_wide_as(cells, rows)
    return None


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            cells = list(map(str.strip, cells))
            if any(cells) and not (cells[0].startswith("#") and not any(cells[1:])):
                yield f"line {reader.line_num}", cells
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: it is not readable CSV ({error})") from error


def _as_wide_as(header: list[str], rows: Rows) -> Rows:
    width = 1 + max(column for column, cell in enumerate(header) if cell)
    for place, cells in rows:
        if len(cells) < width or any(cells[len(header) :]):
            raise ValueError(f"{place}: the row has {len(cells)} cells, but the header {width}")
        if cells != header:
            yield place, cells


class Numbers:
    """Reads one table's numbers. With both marks in use, one of them must group thousands."""

    def __init__(self) -> None:
        self._examples: dict[str, str] = {}

    def __call__(self, cells: Sequence[str]) -> list[float]:
        joined = "".join(cells)
        for mark in ".,":
            if mark in joined and mark not in self._examples:
                self._examples[mark] = next(cell for cell in cells if mark in cell)
        if len(self._examples) > 1:
            first, second = self._examples.values()
            raise ValueError(
                f"{first!r} and {second!r} are ambiguous; "
                "use one decimal mark, and no thousands separator"
            )
        return list(map(number, cells))


def to_cell(text: str) -> str:
    """Keeps a spreadsheet from running a name as a formula."""
    return "'" + text if text and _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
