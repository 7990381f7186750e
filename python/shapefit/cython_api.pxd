# shapefit for Cython. See docs/embedding.md.
#
# A nogil function that fails returns -1 or NULL, and last_error() then says why.

cdef enum PixelType:
    UINT8, UINT16, INT16, INT32, INT64, FLOAT32, FLOAT64

cdef struct Image:
    const void* data
    unsigned char type  # a PixelType
    int width
    int height
    int channels  # 1 to 4: grey, grey and alpha, RGB, RGBA
    Py_ssize_t row_stride  # in bytes, as are the next two
    Py_ssize_t pixel_stride
    Py_ssize_t channel_stride

cdef struct Rating:
    double score
    double confidence

cdef struct Model:
    char opaque

cdef struct Histogram:
    char opaque

# These two need the GIL. Their results are valid while the Aligner and the NumPy array live.
cdef const Model* model_of(object aligner) except NULL
cdef Image image_of(object array) except *

cdef int landmark_count(const Model* model) noexcept nogil

# `box` is x0, y0, x1, y1. `start` and `points` hold x and y for each landmark, and may be the same.
# `rating` may be NULL.
cdef int fit_box(
    const Model* model, const Image* image, const double* box, double* points, Rating* rating
) noexcept nogil
cdef int fit_start(
    const Model* model, const Image* image, const double* start, double* points, Rating* rating
) noexcept nogil

# As shapefit.IntegralHistogram. `blocks` takes cells * cells * bins values for each centre.
cdef Histogram* new_histogram(const Image* image, int bins, bint is_signed) noexcept nogil
cdef int read_blocks(
    const Histogram* histogram,
    const double* centres,
    Py_ssize_t count,
    int cell,
    int cells,
    float* blocks,
) noexcept nogil
cdef void free_histogram(Histogram* histogram) noexcept nogil

# Of this thread's last failure.
cdef const char* last_error() noexcept nogil
