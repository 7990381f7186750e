"""Progress bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(title: str, total: int | None, show: bool) -> Iterator[Callable[[], object]]:
    """Yield a function that counts one unit of work."""
    if not show:
        yield lambda: None
        return
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}" if total else None
    with tqdm(desc=title, total=total, bar_format=layout) as bar:
        yield bar.update
