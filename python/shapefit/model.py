"""What every kind of model can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, ClassVar, Protocol, Self

from numpy.typing import ArrayLike

from shapefit import model_file
from shapefit._blas import single_threaded_blas
from shapefit._checks import check_range, thread_count
from shapefit._progress import progress_bar
from shapefit._types import PathLike
from shapefit.batch import FitArrays, fit_in_parts, pair_items
from shapefit.data.dataset import Dataset, checked_names
from shapefit.data.images import ImageSource, is_path, read_pixels
from shapefit.file_batch import Request, fit_files
from shapefit.filling import blank_fits, put_fit
from shapefit.results import Fit, Fits
from shapefit.shape.model import ShapeModel


class ModelParts(Protocol):
    """A frozen dataclass of numbers, arrays and such dataclasses: all that a model file holds."""

    @property
    def shape_model(self) -> ShapeModel: ...


def deferred(name: str) -> Any:
    """A static method whose module is imported at its first call. A fit needs no training code."""
    return staticmethod(lambda *arguments: resolve_name(name)(*arguments))


class Model(ABC):
    """A trained model. It is immutable, and threads may share it."""

    kind: ClassVar[str]
    parts_type: ClassVar[type[ModelParts]]
    settings_type: ClassVar[type[Any]]
    searches: ClassVar[bool]  # whether it can fit with no box or start
    gives_confidence: ClassVar[bool] = False

    def __init__(self, parts: ModelParts, names: Iterable[str] | None) -> None:
        self._parts = parts
        self._names = None if names is None else checked_names(names, self.landmarks)

    @classmethod
    def train(
        cls,
        data: Dataset,
        seed: int = 0,
        threads: int | None = None,
        *,
        settings: Any = None,
        progress: bool = False,
    ) -> Self:
        """Learn a model. A seed gives the same model at any number of threads.

        ``threads=None`` uses every core. ``progress`` draws a bar on standard error. ``settings``
        is the model's own kind, such as `AlignerSettings`. Ctrl-C stops it.
        """
        if not isinstance(data, Dataset):
            raise TypeError(f"data must be a Dataset, not {type(data).__name__}; see read_dataset")
        settings = cls.settings_type() if settings is None else settings
        if not isinstance(settings, cls.settings_type):
            raise TypeError(f"settings must be {cls.settings_type.__name__}, not {settings!r}")
        check_range("seed", seed, 0, 2**64)
        units = cls._work_units(data, settings)
        with progress_bar("Training", units, progress) as advance, single_threaded_blas():
            return cls(cls._learn(data, settings, seed, thread_count(threads), advance), data.names)

    @staticmethod
    @abstractmethod
    def _work_units(data: Dataset, settings: Any) -> int:
        """How often `_learn` calls ``advance``."""

    @staticmethod
    @abstractmethod
    def _learn(
        data: Dataset, settings: Any, seed: int, threads: int, advance: Callable[[], object]
    ) -> ModelParts: ...

    @property
    def landmarks(self) -> int:
        """The number of landmarks."""
        return len(self.shape_model.mean)

    @property
    def names(self) -> tuple[str, ...] | None:
        """The landmarks' names, if the training data had them."""
        return self._names

    @property
    def shape_model(self) -> ShapeModel:
        """The point distribution model, at the model's own scale."""
        return self._parts.shape_model

    @abstractmethod
    def fit(
        self,
        image: ImageSource,
        box: ArrayLike | None = None,
        start: ArrayLike | None = None,
        *,
        trace: bool = False,
    ) -> Fit: ...

    @abstractmethod
    def fit_many(
        self,
        images: ImageSource | Iterable[ImageSource],
        boxes: Iterable[ArrayLike] | None = None,
        starts: Iterable[ArrayLike] | None = None,
        threads: int | None = None,
        *,
        executor: Executor | None = None,
    ) -> Fits: ...

    def _fit_batch(
        self,
        fit_arrays: FitArrays,
        images: ImageSource | Iterable[ImageSource],
        boxes: Iterable[ArrayLike] | None,
        starts: Iterable[ArrayLike] | None,
        threads: int | None,
        executor: Executor | None,
        **options: Any,
    ) -> Fits:
        """``options`` are the arguments with which `fit` does what ``fit_arrays`` does."""
        sources, guesses = pair_items(images, boxes, starts)
        fits, threads = blank_fits(self, len(sources)), thread_count(threads)
        by_file: dict[PathLike, list[int]] = {}
        in_memory: list[int] = []
        for item, source in enumerate(sources):
            (by_file.setdefault(source, []) if is_path(source) else in_memory).append(item)
        if executor is not None and in_memory:
            raise ValueError("an executor takes image files; arrays are fitted sooner without one")
        if executor is None and len(by_file) == 1:  # Its boxes can then share the threads.
            with suppress(OSError):
                pixels = read_pixels(*by_file)
                sources = [pixels if is_path(source) else source for source in sources]
                in_memory += by_file.popitem()[1]
        fit_in_parts(fit_arrays, fits, in_memory, sources, guesses, threads)
        if by_file:
            guided = boxes is not None or starts is not None
            jobs = [
                (path, [() if guided and guesses[i] is None else guesses[i] for i in items])
                for path, items in by_file.items()
            ]
            request = Request("box" if starts is None else "start", options, options)
            done = fit_files(self, jobs, request, threads, executor)
            for items, some in zip(by_file.values(), done, strict=True):
                for item, fit in zip(items, some.fits, strict=True):
                    put_fit(fits, item, fit)
        return fits

    def save(self, path: PathLike) -> None:
        """Write the model. If that fails, a file that was at ``path`` stays whole."""
        model_file.write(path, self.kind, self._names, self._parts)

    def info(self) -> dict[str, Any]:
        """A summary, in types that JSON can hold."""
        return {"kind": self.kind, "landmarks": self.landmarks, "names": self._names}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {self.landmarks} landmarks>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._parts, self._names)
