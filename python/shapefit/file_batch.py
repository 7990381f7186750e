"""Fits image files as a stream: on our own threads, or on the workers of any executor."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from shapefit import model_file
from shapefit._types import Image, PathLike
from shapefit.batch import ITEM_ERRORS
from shapefit.data.images import image_library, read_pixels
from shapefit.filling import failed_fit
from shapefit.results import Fit

if TYPE_CHECKING:
    from shapefit.model import Model

# A file, and a box or start for each of its fits. None asks for a search.
FileJob: TypeAlias = tuple[PathLike, Sequence[Any]]
_Task: TypeAlias = Sequence[FileJob]

_FILES_PER_TASK = 16
_TASKS_PER_THREAD = 3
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
    is_stopped: Callable[[], bool] = lambda: False,
) -> Generator[FileFits, None, None]:
    """Each job's fits, in order. A worker holds one picture at a time. Once ``is_stopped``, no
    more is begun, and what is finished still comes out.
    """
    if executor is None and threads == 1:
        wanted = takewhile(lambda _: not is_stopped(), jobs)
        return (_fit_file(model, *job, request) for job in wanted)
    if not isinstance(executor, ThreadPoolExecutor | None):
        jobs = [(os.fspath(Path(path).absolute()), guesses) for path, guesses in jobs]
    tasks = takewhile(lambda _: not is_stopped(), _tasks(jobs, threads))
    if executor is None:
        return _on_threads(model, tasks, request, threads, is_stopped)
    return _on_executor(model, tasks, request, executor, is_stopped)


def _on_threads(
    model: "Model",
    tasks: Iterator[_Task],
    request: Request,
    threads: int,
    is_stopped: Callable[[], bool],
) -> Generator[FileFits, None, None]:
    """The caller is one of them: a thread more would fight the others for the cores and the GIL."""
    image_library()  # Its import is slower on another thread, whose heap grows a page at a time.
    pending: deque[tuple[_Task, Future[Any]]] = deque()
    with ThreadPoolExecutor(threads - 1) as pool, _cancelling(pending):
        while True:
            for task in islice(tasks, _TASKS_PER_THREAD * threads - len(pending)):
                pending.append((task, pool.submit(_fit_task, model, task, request)))
            # Until the first task is done, the caller takes over those that nobody has begun.
            for place, (task, future) in enumerate(list(pending)):
                if not (pending[0][1].done() or is_stopped()) and future.cancel():
                    own = Future[Any]()
                    own.set_result(_fit_task(model, task, request))
                    pending[place] = task, own
            while is_stopped() and pending and pending[-1][1].cancel():
                pending.pop()
            if not pending:
                return
            yield from pending.popleft()[1].result()


def _on_executor(
    model: "Model",
    tasks: Iterator[_Task],
    request: Request,
    executor: Executor,
    is_stopped: Callable[[], bool],
) -> Generator[FileFits, None, None]:
    pending: deque[tuple[_Task, Future[Any]]] = deque()
    with ExitStack() as stack, _cancelling(pending):
        submit, shipped = _shipment(model, executor, stack)
        while True:
            for task in islice(tasks, _TASKS_IN_FLIGHT - len(pending)):
                pending.append((task, submit(_fit_task, shipped, task, request)))
            if not pending or (is_stopped() and not pending[0][1].done()):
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


@contextmanager
def _cancelling(pending: Iterable[tuple[_Task, Future[Any]]]) -> Iterator[None]:
    try:
        yield
    finally:
        for _, future in pending:
            future.cancel()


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


def _tasks(jobs: Sequence[FileJob], threads: int) -> Iterator[_Task]:
    """They shrink toward the end, so that the workers finish together."""
    first = 0
    while first < len(jobs):
        size = min(_FILES_PER_TASK, 1 + first // threads, 1 + (len(jobs) - first) // (4 * threads))
        yield jobs[first : first + size]
        first += size


def _unchanged(model: "Model") -> "Model":
    return model


@lru_cache(maxsize=2)
def _opened(parcel: _Parcel) -> "Model | None":
    if not parcel.path.exists():
        return None
    with model_file.reading(parcel.path) as contents:
        return parcel.kind(contents.parts(parcel.kind.parts_type), contents.names)


def _fit_task(shipped: "Model | _Parcel", task: _Task, request: Request) -> list[FileFits] | None:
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
