"""Learns the LPSM that finds the object. Its landmarks are anchors, so it has enough of them."""

from dataclasses import replace

import numpy as np

from shapefit._types import Floats
from shapefit.aligner.anchors import choose_anchors
from shapefit.aligner.parts import Finder
from shapefit.aligner.workshop import Workshop
from shapefit.data.dataset import Dataset
from shapefit.lpsm import training as lpsm
from shapefit.lpsm.settings import LPSMSettings
from shapefit.shape.procrustes import poses, to_complex, to_points
from shapefit.training.regions import Regions

_ANCHORS = 32


def learn_finder(shop: Workshop, regions: Regions, shapes: Floats, seed: int) -> Finder:
    anchors = choose_anchors(shop.mean, _ANCHORS, _ANCHORS)
    chosen = [regions.plain[i] for i in shop.rng.permutation(len(shapes))[:600]]
    points = anchors.on(np.array([region.place(shapes[region.sample]) for region in chosen]))
    data = Dataset([region.pixels for region in chosen], to_points(points))
    level = replace(LPSMSettings().levels[0], landmarks=None)
    settings = LPSMSettings(levels=(level,), frames=min(800, shop.count // 4))
    parts = lpsm.train(data, settings, seed, shop.threads, lambda: None)
    # The regions are cut and reduced, so the sizes come from the images themselves.
    sizes = abs(poses(to_complex(parts.shape_model.mean), anchors.on(to_complex(shapes)))[0])
    smallest, largest = lpsm.size_range(sizes, settings)
    diagonal = float(np.median(regions.image_diagonals))
    parts = replace(parts, smallest=smallest, largest=largest, image_diagonal=diagonal)
    return Finder(anchors, parts, float(np.median(sizes)))
