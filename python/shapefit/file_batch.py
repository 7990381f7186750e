"""Fits image files as a stream: on our own threads, or on the workers of any executor."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from shapefit import model_file
from shapefit._types import Image, PathLike
from shapefit.batch import ITEM_ERRORS
from shapefit.data.images import read_pixels
from shapefit.filling import failed_fit
from shapefit.results import Fit

if TYPE_CHECKING:
    from shapefit.model import Model

# A file, and a box or start for each of its fits. None asks for a search.
FileJob: TypeAlias = tuple[PathLike, Sequence[Any]]

_FILES_PER_TASK = 16
_TASKS_IN_FLIGHT = 512  # on an executor, whose size we cannot ask


class FileFits(NamedTuple):
    fits: list[Fit]
    size: tuple[int, int] | None  # the upright picture's width and height, if it was read


@dataclass(frozen=True)
class Request:
    guess: str = "box"  # or "start"
    guided: dict[str, Any] = field(default_factory=dict)  # the other arguments of such a fit
    searching: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Parcel:
    """A model on disk, which each worker process opens once."""

    kind: type["Model"]
    path: Path


def fit_files(
    model: "Model",
    jobs: Sequence[FileJob],
    request: Request,
    threads: int,
    executor: Executor | None = None,
) -> Generator[FileFits, None, None]:
    """Each job's fits, in order. A worker holds one picture at a time."""
    with ExitStack() as stack:
        in_flight = 3 * threads if executor is None else _TASKS_IN_FLIGHT
        executor = executor or stack.enter_context(ThreadPoolExecutor(threads))
        submit, shipped = _shipment(model, executor, stack)
        pending: deque[tuple[Sequence[FileJob], Any]] = deque()
        stack.callback(lambda: [future.cancel() for _, future in pending])
        tasks = _tasks(jobs, threads, absolute=not isinstance(executor, ThreadPoolExecutor))
        while True:
            while len(pending) < in_flight and (task := next(tasks, None)):
                pending.append((task, submit(_fit_task, shipped, task, request)))
            if not pending:
                return
            fits = pending[0][1].result()
            if fits is None:  # A worker is on another machine, so each task must carry the model.
                for _ in range(len(pending)):
                    task, future = pending.popleft()
                    future.cancel()
                    pending.append((task, submit(_fit_task, shipped := model, task, request)))
            else:
                pending.popleft()
                yield from fits


def _shipment(model: "Model", executor: Any, stack: ExitStack) -> tuple[Callable[..., Any], Any]:
    """How to submit a task, and what stands for the model in it."""
    if isinstance(executor, ThreadPoolExecutor):
        return executor.submit, model
    if not hasattr(executor, "submit"):
        raise TypeError(f"executor must be an Executor or a Dask Client, not {executor!r}")
    if hasattr(executor, "scatter"):
        # Dask copies a task's result to each worker that needs it, and makes it anew if it is lost.
        submit = partial(executor.submit, pure=False)
        return submit, submit(_unchanged, model)
    from tempfile import TemporaryDirectory

    path = Path(stack.enter_context(TemporaryDirectory(prefix="shapefit-"))) / "model"
    model.save(path)
    return executor.submit, _Parcel(type(model), path)


def _tasks(jobs: Sequence[FileJob], threads: int, absolute: bool) -> Iterator[Sequence[FileJob]]:
    """They shrink toward the end, so that the workers finish together."""
    first = 0
    while first < len(jobs):
        size = min(_FILES_PER_TASK, 1 + first // threads, 1 + (len(jobs) - first) // (4 * threads))
        task = jobs[first : first + size]
        yield (
            [(os.fspath(Path(path).absolute()), rest) for path, rest in task] if absolute else task
        )
        first += size


def _unchanged(model: "Model") -> "Model":
    return model


@lru_cache(maxsize=2)
def _opened(parcel: _Parcel) -> "Model | None":
    if not parcel.path.exists():
        return None
    with model_file.reading(parcel.path) as contents:
        return parcel.kind(contents.parts(parcel.kind.parts_type), contents.names)


def _fit_task(
    shipped: "Model | _Parcel", task: Sequence[FileJob], request: Request
) -> list[FileFits] | None:
    model = _opened(shipped) if isinstance(shipped, _Parcel) else shipped
    return None if model is None else [_fit_file(model, *job, request) for job in task]


def _fit_file(model: "Model", path: PathLike, guesses: Sequence[Any], request: Request) -> FileFits:
    try:
        image = read_pixels(path)
    except OSError as error:
        return FileFits([failed_fit(model, str(error)) for _ in guesses], None)
    fits = [_fit(model, image, guess, request) for guess in guesses]
    return FileFits(fits, (image.shape[1], image.shape[0]))


def _fit(model: "Model", image: Image, guess: Any, request: Request) -> Fit:
    try:
        if guess is not None:
            return model.fit(image, **{request.guess: guess}, **request.guided)
        if not model.searches:
            raise ValueError(f"the image has no {request.guess}")
        return model.fit(image, **request.searching)
    except ITEM_ERRORS as error:
        return failed_fit(model, str(error))
