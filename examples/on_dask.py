"""Fits files on a Dask cluster. Its workers need shapefit, and the files under the same paths."""

import tempfile
from pathlib import Path

from distributed import Client

import shapefit as sf

if __name__ == "__main__":
    data = sf.walking_figures(20)
    with (
        tempfile.TemporaryDirectory() as folder,
        Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client,
    ):
        files = [Path(folder, f"{number}.png") for number in range(len(data))]
        for file, image in zip(files, data.images, strict=True):
            sf.write_image(file, image)
        fits = sf.pretrained("body").fit_many(files, boxes=data.boxes, executor=client)
    print(fits)
