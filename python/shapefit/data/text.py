"""What the readers of text files share."""

import json
import math
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MAX_TEXT_BYTES = 256 * 2**20

_DIGITS = re.compile(r"\d+")
_MISSING = frozenset(["", "na", "n/a", "#n/a", "null", "none", "?"])


def folded(name: str) -> str:
    """A name without the differences in case, spaces and accents that systems bring in."""
    return unicodedata.normalize("NFKC", name).casefold()


def natural_order(name: str) -> tuple[str, str]:
    """A sort key that puts 2 before 10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold()), name


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    from bs4.dammit import UnicodeDammit

    if not path.is_file():
        raise FileNotFoundError(f"there is no file {path}")
    if path.stat().st_size > limit:
        raise ValueError(f"it is over the limit of {limit // 2**20} MB for such a file")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252", "latin-1"])
    return re.sub("\r\n?", "\n", text.unicode_markup or "")


def read_json(path: Path, limit: int = MAX_TEXT_BYTES) -> Any:
    try:
        return json.loads(read_text(path, limit))
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON: {error}") from error
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


@dataclass(slots=True)
class at:
    """Names the place of any fault in a file's contents, such as an absent or mistyped entry."""

    place: object

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            return
        if isinstance(error, KeyError):
            raise ValueError(f"{self.place}: the entry {error} is missing") from error
        if isinstance(error, AttributeError | IndexError | OverflowError | TypeError):
            cause = f"it is not laid out as its format says ({error})"
            raise ValueError(f"{self.place}: {cause}") from error
        if isinstance(error, ValueError):
            raise ValueError(f"{self.place}: {error}") from error


def number(text: str) -> float:
    """With a decimal point or comma; ``nan`` for the usual spellings of a missing value."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        if text.strip().casefold() in _MISSING:
            return math.nan
        raise ValueError(f"{text[:40]!r} is not a number") from None
    if math.isinf(value):
        raise ValueError(f"{text[:40]!r} is infinite; a missing value is nan")
    return value


def point(line: str) -> tuple[float, float]:
    """The x and y on one line."""
    # A comma separates x from y only where nothing else does; otherwise it is a decimal mark.
    line = line.strip().rstrip(";,")
    fields = line.replace(", ", " ").replace(";", " ").split()
    fields = line.split(",") if len(fields) == 1 else fields
    if len(fields) != 2:
        kind = "a 3-D point" if len(fields) == 3 else "not an x and a y"
        raise ValueError(f"{line[:60]!r} is {kind}; landmarks must be 2-D")
    return number(fields[0]), number(fields[1])


def decimal(value: float) -> str:
    return f"{value:.12g}"


def one_line(text: str) -> str:
    """For formats that cannot escape a line break or another control character."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
