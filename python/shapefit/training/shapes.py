"""A dataset's shapes, made ready for training."""

from dataclasses import dataclass

import numpy as np

from shapefit._types import Floats
from shapefit.data.dataset import Dataset
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import check_shapes, extent, poses, to_complex, to_points

MIN_SHAPES = 3


@dataclass(frozen=True)
class TrainingShapes:
    hands: Floats  # (1 or 2, n, landmarks, 2): completed, then with x negated if there is a mirror
    examples: Floats  # (hands * n, landmarks, 2): what a shape model should learn from
    boxes: Floats  # (n, k, 4)


def require_shapes(data: Dataset) -> None:
    if len(data) < MIN_SHAPES:
        raise ValueError(f"training needs at least {MIN_SHAPES} shapes, but has {len(data)}")
    check_shapes(data.shapes, data.label)


def prepare_shapes(data: Dataset, use_mirror: bool) -> TrainingShapes:
    require_shapes(data)
    shapes = data.shapes
    rough = ShapeModel.train(shapes)
    if np.isnan(shapes).any():
        shapes = np.array([rough.complete(shape) for shape in shapes])
    hands = [shapes]
    examples = shapes
    if use_mirror and data.mirror is not None:
        hands.append(shapes[:, data.mirror] * [-1, 1])
        # Laid on their originals, the mirrored shapes leave the mean's rotation as labelled.
        turns, shifts = poses(to_complex(hands[1]), to_complex(shapes))
        examples = np.concatenate([shapes, to_points(turns * to_complex(hands[1]) + shifts)])
    return TrainingShapes(np.array(hands), examples, _boxes(data, extent(shapes)[:, None]))


def _boxes(data: Dataset, extents: Floats) -> Floats:
    if data.boxes is None:
        return extents
    # Boxes that miss their objects would teach the model a nonsensical convention.
    apart = (data.boxes[..., :2] > extents[..., 2:]) | (data.boxes[..., 2:] < extents[..., :2])
    for index, column in np.argwhere(apart.any(axis=2)):
        raise ValueError(
            f"{data.label(index)}: the box {data.boxes[index, column].tolist()} lies outside "
            f"its shape, which spans {extents[index, 0].round(1).tolist()}"
        )
    return data.boxes
