"""Writes a small model of each kind, and its fits. Run it only to add a kind or a format version:
every later release must open these files and fit as they did.
"""

from pathlib import Path

import numpy as np

import shapefit as sf
from shapefit.loading import KINDS, class_of

FOLDER = Path(__file__).parent
SMALL = {
    "aligner": sf.AlignerSettings(samples=600),
    "condensation-asm": sf.baselines.CondensationSettings(particles=20),
}

if __name__ == "__main__":
    data = sf.walking_figures(23, seed=5)
    if not (FOLDER / "inputs.npz").exists():
        images = np.array(data.images[20:])[..., 1]
        np.savez_compressed(FOLDER / "inputs.npz", images=images, boxes=data.boxes[20:, 0])
    for kind in KINDS:
        if not (path := FOLDER / f"{kind}.shapefit").exists():
            class_of(kind).train(data[:20], settings=SMALL.get(kind)).save(path)
            with np.load(FOLDER / "inputs.npz") as inputs:
                np.save(path.with_suffix(".npy"), sf.load(path).fit_many(**inputs).points)
