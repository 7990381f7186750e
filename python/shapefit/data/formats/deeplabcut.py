"""DeepLabCut's CSV: header rows for the scorer, the individuals, the body parts and x or y."""

from itertools import islice

from shapefit.data.annotations import Annotations, Labels, Record, View, check_counts, place_labels
from shapefit.data.table import Numbers, Rows
from shapefit.data.text import at

VIEW = View("down", upright=False)

_UNIQUE_PARTS = "single"  # the individual that holds landmarks of the scene


def is_header(cells: list[str]) -> bool:
    return cells[0].casefold() == "scorer" and len(cells) > 2 and len(set(filter(None, cells))) <= 3


def read(rows: Rows) -> Annotations:
    headers: dict[str, list[str]] = {}
    for _, cells in islice(rows, 3):
        headers[cells[0].casefold()] = cells
        if "coords" in headers:
            break
    if not {"bodyparts", "coords"} <= set(headers):
        raise ValueError("DeepLabCut's header needs rows that start with bodyparts and coords")
    axes = [cell.casefold() for cell in headers["coords"]]
    if "z" in axes:
        raise ValueError("it has 3-D points; landmarks must be 2-D")
    parts, owners = headers["bodyparts"], headers.get("individuals", [""] * len(axes))
    columns: dict[str, list[int]] = {}
    for column in (column for column, axis in enumerate(axes) if axis == "x"):
        if axes[column + 1 : column + 2] != ["y"] or parts[column] != parts[column + 1]:
            raise ValueError(f"the x column of {parts[column]!r} has no y column after it")
        columns.setdefault(owners[column], []).append(column)
    if not columns or axes.count("x") != axes.count("y"):
        raise ValueError("its row of coords needs an x and a y for each body part")
    if len(columns) > 1:
        columns.pop(_UNIQUE_PARTS, None)
    check_counts(1, max(map(len, columns.values())))

    numbers, path_cells = Numbers(), axes.index("x")
    objects: list[tuple[Record, Labels]] = []
    for place, cells in rows:
        with at(place):
            for owner, firsts in columns.items():
                record = Record("/".join(cells[:path_cells]), place, id=owner)
                objects.append((record, [(parts[x], numbers(cells[x : x + 2])) for x in firsts]))
    names = place_labels(objects)
    return Annotations("deeplabcut", VIEW, [record for record, _ in objects], names)
