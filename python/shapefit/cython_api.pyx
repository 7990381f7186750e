"""The C-level interface, for ``cimport``. It hands each call to cpp/bindings/c_api.cpp."""

from libc.stdint cimport uintptr_t
from libc.string cimport memcpy

from shapefit import _core
from shapefit.aligner.model import Aligner

ctypedef int (*Fitter)(const Model*, const Image*, const double*, double*, Rating*) noexcept nogil

cdef struct Table:
    int (*count)(const Model*) noexcept nogil
    Fitter from_box
    Fitter from_start
    Histogram* (*create)(const Image*, int, int) noexcept nogil
    int (*read)(const Histogram*, const double*, Py_ssize_t, int, int, float*) noexcept nogil
    void (*release)(Histogram*) noexcept nogil
    const char* (*error)() noexcept nogil

cdef const Table* core = <const Table*> <uintptr_t> _core.c_table()


cdef const Model* model_of(object aligner) except NULL:
    if not isinstance(aligner, Aligner):
        raise TypeError(f"model_of needs an Aligner, not {type(aligner).__name__}")
    return <const Model*> <uintptr_t> _core.c_model(aligner._compiled)


cdef Image image_of(object array) except *:
    cdef Image image
    cdef bytes view = _core.c_view(array)
    assert len(view) == sizeof(image)
    memcpy(&image, <const char*> view, sizeof(image))
    return image


cdef int landmark_count(const Model* model) noexcept nogil:
    return core.count(model)


cdef int fit_box(
    const Model* model, const Image* image, const double* box, double* points, Rating* rating
) noexcept nogil:
    return core.from_box(model, image, box, points, rating)


cdef int fit_start(
    const Model* model, const Image* image, const double* start, double* points, Rating* rating
) noexcept nogil:
    return core.from_start(model, image, start, points, rating)


cdef Histogram* new_histogram(const Image* image, int bins, bint is_signed) noexcept nogil:
    return core.create(image, bins, is_signed)


cdef int read_blocks(
    const Histogram* histogram,
    const double* centres,
    Py_ssize_t count,
    int cell,
    int cells,
    float* blocks,
) noexcept nogil:
    return core.read(histogram, centres, count, cell, cells, blocks)


cdef void free_histogram(Histogram* histogram) noexcept nogil:
    core.release(histogram)


cdef const char* last_error() noexcept nogil:
    return core.error()
