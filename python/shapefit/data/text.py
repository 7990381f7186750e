"""What the readers of text files share."""

import unicodedata
from pathlib import Path

MAX_TEXT_BYTES = 256 * 2**20


def folded(name: str) -> str:
    """A file name without the differences in case and accent coding that systems bring in."""
    return unicodedata.normalize("NFC", name).casefold()


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    if path.stat().st_size > limit:
        raise ValueError(f"{path} is over the limit of {limit // 2**20} MB for such a file")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text; save it as UTF-8 ({error})") from error
