"""Fits boxes, and describes each landmark by a HOG block, all without the GIL.

Build it with ``cythonize -i from_cython.pyx``. It needs no header or library of shapefit's.
"""

import numpy as np

cimport shapefit.cython_api as sf


def fit_and_describe(aligner, pixels, const double[:, ::1] boxes):
    cdef const sf.Model* model = sf.model_of(aligner)
    cdef sf.Image image = sf.image_of(pixels)
    cdef int landmarks = sf.landmark_count(model)
    cdef double[:, :, ::1] points = np.empty((len(boxes), landmarks, 2))
    cdef float[:, :, ::1] blocks = np.empty((len(boxes), landmarks, 2 * 2 * 8), np.float32)
    cdef double[::1] confidences = np.empty(len(boxes))
    cdef sf.Rating rating
    cdef sf.Histogram* histogram
    cdef Py_ssize_t i
    cdef bint failed
    with nogil:
        histogram = sf.new_histogram(&image, 8, False)
        failed = histogram == NULL
        for i in range(boxes.shape[0]):
            failed = (
                failed
                or sf.fit_box(model, &image, &boxes[i, 0], &points[i, 0, 0], &rating)
                or sf.read_blocks(histogram, &points[i, 0, 0], landmarks, 8, 2, &blocks[i, 0, 0])
            )
            confidences[i] = 0 if failed else rating.confidence
        sf.free_histogram(histogram)
    if failed:
        raise ValueError(sf.last_error().decode())
    return np.asarray(points), np.asarray(confidences), np.asarray(blocks)
