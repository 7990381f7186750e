"""dlib's shape predictor, with its stock options and tuned, and its face detector."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dlib
import numpy as np

import shapefit as sf
from measuring import cache_file, cpu_seconds, side_by_side
from shapefit._types import Floats, Image
from shapefit.evaluation.report import point_errors
from shapefit.model import Model


def rectangle(box: Floats) -> dlib.rectangle:
    return dlib.rectangle(*np.round(box).astype(int).tolist())


@dataclass(frozen=True)
class Rival:
    predictor: Any
    training_seconds: float

    def points(self, image: Image, box: Floats) -> Floats:
        parts = self.predictor(image, rectangle(box)).parts()
        return np.array([(part.x, part.y) for part in parts], float)

    def all_points(self, data: sf.Dataset) -> Floats:
        """(images, boxes, landmarks, 2)"""
        pairs = zip(data.images, data.boxes, strict=True)
        return np.array([[self.points(image, box) for box in boxes] for image, boxes in pairs])

    def error(self, data: sf.Dataset) -> float:
        return float(point_errors(self.all_points(data), data.shapes[:, None])[0].mean())


def default_dlib(data: sf.Dataset) -> Rival:
    """Stock options and one box an image."""
    options = dlib.shape_predictor_training_options()
    return _trained(list(data.images), data.shapes, data.boxes[:, :1], options)


def tuned_dlib(data: sf.Dataset) -> Rival:
    """Every box, mirrored copies where the landmarks allow them, and the best known options."""
    images, shapes, boxes = list(data.images), data.shapes, data.boxes
    if data.mirror is not None:
        last_columns = np.array([[[image.shape[1] - 1, 0]] for image in images])
        images += [np.ascontiguousarray(image[:, ::-1]) for image in images]
        shapes = np.vstack([shapes, last_columns + shapes[:, data.mirror] * [-1, 1]])
        flipped = np.tile(last_columns, 2) + boxes[..., [2, 1, 0, 3]] * [-1, 1, -1, 1]
        boxes = np.vstack([boxes, flipped])
    options = dlib.shape_predictor_training_options()
    options.cascade_depth = 15
    options.nu = 0.05
    options.tree_depth = 4 if len(data) > 1500 else 3
    options.feature_pool_region_padding = 0.1
    options.oversampling_translation_jitter = 0.1
    options.oversampling_amount = max(10, 12000 // boxes[..., 0].size)
    return _trained(images, shapes, boxes, options)


def _trained(images: list[Image], shapes: Floats, boxes: Floats, options: Any) -> Rival:
    """Training takes up to half an hour, so the result is kept."""
    model_file = cache_file(f"{dlib.__version__} {options}", *images, shapes, boxes).with_suffix(
        ".dat"
    )
    time_file = model_file.with_suffix(".seconds")
    if not time_file.exists():
        objects = [  # dlib's landmarks are whole pixels.
            [
                dlib.full_object_detection(rectangle(box), [dlib.point(x, y) for x, y in shape])
                for box in its_boxes
            ]
            for shape, its_boxes in zip(np.round(shapes).astype(int).tolist(), boxes, strict=True)
        ]
        predictor, seconds = cpu_seconds(
            lambda: dlib.train_shape_predictor(images, objects, options)
        )
        predictor.save(str(model_file))
        time_file.write_text(str(seconds))
    predictor = dlib.shape_predictor(str(model_file))
    return Rival(predictor, float(time_file.read_text()))


def fit_microseconds(
    model: Model, rival: Rival, test: sf.Dataset, rounds: int = 15, **options: Any
) -> tuple[float, float]:
    """One call of each from a box, cycling through the test images."""
    ours = list(zip(test.images, test.boxes[:, 0], strict=True))
    theirs = [(image, rectangle(box)) for image, box in ours]
    predictor = rival.predictor
    seconds = side_by_side(
        {
            "ours": lambda: [model.fit(image, box=box, **options) for image, box in ours],
            "dlib": lambda: [predictor(image, box) for image, box in theirs],
        },
        rounds,
    )
    return 1e6 * seconds["ours"] / len(test), 1e6 * seconds["dlib"] / len(test)


def detect_and_predict(predictor: Any) -> Callable[[Image], list[Any]]:
    """dlib's way from a whole picture to landmarks. The detector does not enlarge the picture."""
    detector = dlib.get_frontal_face_detector()
    return lambda image: [predictor(image, box) for box in detector(image)]
