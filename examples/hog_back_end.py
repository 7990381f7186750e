"""HOG blocks for your own method: here, finding a point again in a shifted picture."""

import numpy as np

import shapefit as sf

data = sf.walking_figures(1)
image, head = data.images[0], data.shapes[0, 0].round()
wanted = sf.IntegralHistogram(image).blocks([head], cell=6, cells=3)[0]

histogram = sf.IntegralHistogram(np.roll(image, (7, -5), axis=(0, 1)))
grid = np.mgrid[: image.shape[1], : image.shape[0]].reshape(2, -1).T
best = grid[np.argmax(histogram.blocks(grid, cell=6, cells=3) @ wanted)]
print(f"The head moved by {(best - head).astype(int).tolist()}")
