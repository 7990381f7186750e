"""dlib's shape predictor and face detector, with their stock options."""

from collections.abc import Callable, Sequence
from typing import Any

import dlib
import numpy as np

from shapefit._types import Floats, Image


def rectangle(box: Floats) -> dlib.rectangle:
    return dlib.rectangle(*np.round(box).astype(int).tolist())


def train_dlib(images: Sequence[Image], shapes: Floats, boxes: Floats) -> Any:
    """Takes one box an image. dlib's landmarks are whole pixels."""
    objects = [
        [dlib.full_object_detection(rectangle(box), [dlib.point(x, y) for x, y in shape])]
        for shape, box in zip(np.round(shapes).astype(int).tolist(), boxes, strict=True)
    ]
    options = dlib.shape_predictor_training_options()
    return dlib.train_shape_predictor(list(images), objects, options)


def detect_and_predict(predictor: Any) -> Callable[[Image], list[Any]]:
    """dlib's way from a whole picture to landmarks. The detector does not enlarge the picture."""
    detector = dlib.get_frontal_face_detector()
    return lambda image: [predictor(image, box) for box in detector(image)]


def dlib_points(predictor: Any, image: Image, box: Floats) -> Floats:
    return np.array([(part.x, part.y) for part in predictor(image, rectangle(box)).parts()], float)
