"""Training pictures for the body model: people from `bodies`, cut out and set in clutter."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import ndimage

import shapefit as sf
from pictures import Random, any_grey, backdrops, cutting, photographed, rough, warped
from shapefit._types import Floats, Image
from shapefit.shape.procrustes import extent

COPIES = 10
SAMPLES = 20_000
# Many photos show nobody, and an outline is easily seen in anything.
LEAST_PRESENCE = 0.7

_CANVAS = np.array([112, 168])
_MASKS = "bodies/train-masks"
_CROTCH = 14
_LEGS = (np.arange(8, 14), np.arange(15, 21))


class _Person(NamedTuple):
    colours: Image
    mask: Floats
    shape: Floats


def training_set(data: Path, rng: Random) -> sf.Dataset:
    labelled = sf.read_dataset(data / "bodies/train")
    people = [
        _Person(sf.read_image(path), sf.read_image(data / _MASKS / f"{path.stem}.png") > 0, shape)
        for path, shape in zip(labelled.images, labelled.shapes, strict=True)
    ]
    scenery = backdrops([any_grey(person.colours, rng) for person in people], 200, rng)
    groups = list(range(len(people))) * COPIES
    pairs = [_copy(people[index], people, scenery, rng) for index in groups]
    # The pictures also go in as they are, for people who are cropped tightly.
    pairs += [(person.colours, person.shape) for person in people]
    groups += range(len(people))
    images, shapes = zip(*pairs, strict=True)
    boxes = [rough(_detector_boxes(shape, rng), rng) for shape in shapes]
    return sf.Dataset(images, shapes, boxes, labelled.mirror, labelled.names, groups)


def _copy(
    person: _Person, crowd: list[_Person], scenery: list[Floats], rng: Random
) -> tuple[Image, Floats]:
    picture = _street(crowd, rng) if rng.random() < 0.6 else cutting(scenery, _CANVAS[::-1], rng)
    for other in rng.choice(len(crowd), rng.poisson(0.5)):
        shape = crowd[other].shape - crowd[other].shape.mean(axis=0)
        aside = rng.choice([-1, 1]) * rng.uniform(17, 45), rng.normal(-8, 8)
        _paste(picture, crowd[other], rng.uniform(0.6, 1.1) * shape + _CANVAS / 2 + aside, 0, rng)
    target = _walking(person.shape, rng) if rng.random() < 0.15 else person.shape.copy()
    # The set shows fashion models. Most people are broader, and have shorter legs.
    target[:, 1] -= rng.normal(0.04, 0.05) * (target[:, 1] - target[_CROTCH, 1]).clip(0)
    target = (target - target.mean(axis=0)) * [rng.lognormal(0.12, 0.12), 1] + _CANVAS / 2
    _paste(picture, person, target, rng.random() < 0.3, rng)
    return photographed(picture, 0.7, rng) if rng.random() < 0.3 else np.float32(picture), target


def _street(crowd: list[_Person], rng: Random) -> Floats:
    """Strips of what stands beside the people in their pictures."""
    strips = []
    while sum(strip.shape[1] for strip in strips) < _CANVAS[0]:
        person = crowd[rng.integers(len(crowd))]
        flip = rng.choice([-1, 1])
        free = max(8, int(person.mask.any(axis=0)[::flip].argmax()))
        strip = any_grey(person.colours[:, ::flip][:, :free], rng)
        strip = ndimage.zoom(strip, 1.01 * _CANVAS[1] / len(strip), order=1)[: _CANVAS[1]]
        strips += [strip, strip[:, ::-1]][: rng.integers(1, 3)]
    return np.hstack(strips)[:, : _CANVAS[0]]


def _paste(picture: Floats, person: _Person, target: Floats, whole: bool, rng: Random) -> None:
    """The person alone, or with their ``whole`` picture, at any contrast."""
    keep = np.ones(person.mask.shape) if whole else ndimage.gaussian_filter(person.mask * 1.0, 0.5)
    grey, contrast = any_grey(person.colours, rng), rng.uniform(0.4, 1)
    layers = [np.pad(contrast * grey + rng.uniform(0, 1 - contrast), 1, "edge"), np.pad(keep, 1)]
    pixels, cover = warped(layers, person.shape + 1, target, _CANVAS)
    picture += cover * (pixels - picture)


def _walking(shape: Floats, rng: Random) -> Floats:
    """The legs swing apart about the hips, and the trunk leans."""
    moved, stride = shape.copy(), abs(rng.normal(0, 0.13))
    below = (shape[:, 1] - shape[_CROTCH, 1]).clip(0)
    for leg, side in zip(_LEGS, (-1, 1), strict=True):
        swing = side * stride * rng.uniform(0.3, 1.7)
        moved[leg] += below[leg, None] * [swing, -(swing**2) / 2 - rng.exponential(0.03)]
    moved[:, 0] += rng.normal(0, 0.04) * (shape[_CROTCH, 1] - shape[:, 1]).clip(0)
    return moved


def _detector_boxes(shape: Floats, rng: Random) -> Floats:
    """Two tight ones, as networks give; one with a margin; and a sliding window of 1 by 2."""
    corners = extent(shape).reshape(2, 2)
    centre, (width, height) = corners.mean(axis=0), np.diff(corners, axis=0)[0]
    window = rng.uniform(1.15, 1.4) * height * np.array([0.5, 1])
    sides = np.array(
        [(width, height), (1.05 * width, 1.02 * height), (1.3 * width, 1.08 * height), window]
    )
    return np.hstack([centre - sides / 2, centre + sides / 2])
