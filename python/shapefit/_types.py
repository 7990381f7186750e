"""Names for the types that many modules share."""

import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]
Image: TypeAlias = NDArray[Any]
PathLike: TypeAlias = str | os.PathLike[str]
