// Plain functions for python/shapefit/cython_api.pyx. They take no GIL, and throw nothing.
#include <algorithm>
#include <exception>
#include <memory>
#include <string>

#include "aligner/model.hpp"
#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "hog/integral_histogram.hpp"
#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

// cython_api.pxd spells out the layouts of ImageView and Rating, and cython_api.pyx the table's.
struct Rating {
  double score;
  double confidence;
};

thread_local std::string failure;

template <class Work>
int guarded(const Work& work) noexcept {
  try {
    work();
    return 0;
  } catch (const std::exception& error) {
    failure = error.what();
    return -1;
  }
}

void report(const aligner::Fit& fit, double* points, Rating* rating) {
  std::copy(fit.points.begin(), fit.points.end(), reinterpret_cast<Point*>(points));
  if (rating != nullptr) *rating = {fit.evidence.score, fit.confidence};
}

int landmark_count(const aligner::Model* model) {
  return static_cast<int>(model->landmark_count());
}

int fit_box(const aligner::Model* model, const ImageView* image, const double* box, double* points,
            Rating* rating) {
  return guarded([&] {
    validate(*image);
    report(model->fit(*image, Box{box[0], box[1], box[2], box[3]}, 1, false), points, rating);
  });
}

int fit_start(const aligner::Model* model, const ImageView* image, const double* start,
              double* points, Rating* rating) {
  return guarded([&] {
    validate(*image);
    const Shape shape = Shape::Map(reinterpret_cast<const Point*>(start), model->landmark_count());
    report(model->fit(*image, shape, 1, false), points, rating);
  });
}

IntegralHistogram* new_histogram(const ImageView* image, int bins, int is_signed) {
  IntegralHistogram* result = nullptr;
  guarded([&] {
    validate(*image);
    result = new IntegralHistogram(histogram_of(*image, {bins, 1, is_signed != 0}));
  });
  return result;
}

int read_blocks(const IntegralHistogram* histogram, const double* centres, std::ptrdiff_t count,
                int cell, int cells, float* blocks) {
  return guarded([&] { histogram->blocks({cells, cell, cell}, centres, count, false, blocks); });
}

void free_histogram(IntegralHistogram* histogram) { delete histogram; }

const char* last_error() { return failure.c_str(); }

struct Table {
  decltype(&landmark_count) count = landmark_count;
  decltype(&fit_box) from_box = fit_box;
  decltype(&fit_start) from_start = fit_start;
  decltype(&new_histogram) create = new_histogram;
  decltype(&read_blocks) read = read_blocks;
  decltype(&free_histogram) release = free_histogram;
  decltype(&last_error) error = last_error;
};

// The view's bytes. It must be of the caller's own pixels, which outlive it.
py::bytes view_of(const py::array& pixels) {
  const HeldImage held = as_image(pixels);
  if (held.pixels.data() != pixels.data()) {
    throw py::type_error("the image's type would need a copy; convert it to float32 first");
  }
  return {reinterpret_cast<const char*>(&held.view), sizeof held.view};
}

}  // namespace

void bind_c_api(py::module_& module) {
  using py::literals::operator""_a;
  static constexpr Table kTable;
  module.def("c_table", [] { return reinterpret_cast<std::uintptr_t>(&kTable); });
  module.def(
      "c_model",
      [](const aligner::Model& model) { return reinterpret_cast<std::uintptr_t>(&model); },
      "model"_a);
  module.def("c_view", view_of, "pixels"_a);
}

}  // namespace shapefit
