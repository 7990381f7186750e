"""Checks of arguments, with messages that name the argument, its value and the rule."""

import numbers
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shapefit import _core
from shapefit._types import Floats

MAX_THREADS = 1024

_Array = TypeVar("_Array", bound=NDArray[Any])


def check_range(name: str, value: object, lowest: float, highest: float) -> None:
    """Require a number in a closed range; a whole one if ``lowest`` is an ``int``."""
    if type(value) is int and lowest <= value <= highest:  # The abstract types are slow to test.
        return
    whole = isinstance(lowest, int)
    if not isinstance(value, numbers.Real) or (whole and not isinstance(value, numbers.Integral)):
        raise TypeError(f"{name} is {value!r}, but must be a {'whole ' * whole}number")
    if not lowest <= cast(float, value) <= highest:
        raise ValueError(f"{name} is {value}, but must be from {lowest} to {highest}")


def check_tuple(name: str, values: object, fewest: int, most: int) -> None:
    if not isinstance(values, tuple | list):
        raise TypeError(f"{name} is {values!r}, but must be a tuple")
    check_range(f"the number of {name}", len(values), fewest, most)


def check_choice(name: str, value: object, *choices: object) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, choices))}")


def thread_count(threads: int | None) -> int:
    if threads is None:
        return _core.default_threads()
    check_range("threads", threads, 1, MAX_THREADS)
    return int(threads)


def read_only(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def float_array(name: str, values: ArrayLike, *shape: int | str, finite: bool = True) -> Floats:
    """Return a read-only float64 copy. A text in ``shape`` names an axis of any length."""
    wanted = f"({', '.join(map(str, shape))})"
    try:
        if hasattr(values, "__dlpack__"):
            values = _core.as_array(values)
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers of shape {wanted}: {error}") from error
    if array.ndim != len(shape) or any(
        isinstance(length, int) and length != given
        for length, given in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")
    if finite and not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, but has nan or infinite values")
    return read_only(array)
