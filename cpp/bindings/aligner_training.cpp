#include <pybind11/complex.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <utility>
#include <vector>

#include "aligner/frame.hpp"
#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "platform/parallel.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

using aligner::Frame;
using aligner::Layout;
using aligner::Places;
using PointRows =
    Eigen::Matrix<std::complex<float>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Where many frames lie in a set of images, so that training reads them as a fit does.
class FrameSet {
 public:
  FrameSet(const std::vector<py::object>& images, Eigen::VectorXi image_of_frame,
           Eigen::VectorXi reflected, Eigen::VectorXcd turns, Eigen::VectorXcd shifts,
           const Layout& layout)
      : image_of_frame_(std::move(image_of_frame)),
        reflected_(std::move(reflected)),
        turns_(std::move(turns)),
        shifts_(std::move(shifts)),
        layout_(layout) {
    layout.validate();
    for (const py::object& image : images) images_.push_back(as_image(image));
    require(count() > 0 && reflected_.size() == count() && turns_.size() == count() &&
                shifts_.size() == count() && image_of_frame_.minCoeff() >= 0 &&
                image_of_frame_.maxCoeff() < static_cast<int>(images_.size()),
            "each frame needs the number of an image, a hand and a pose");
  }

  // (points, frames, block length). `tiles` and `points` have a row for each frame.
  [[nodiscard]] py::array_t<float> blocks(int cell, const PointRows& tiles, const PointRows& points,
                                          int threads) const {
    layout_.validate_cell(cell);
    require_range<Eigen::Index>("the number of points", points.cols(), 1, aligner::kMaxAnchors);
    require(points.rows() == count() && tiles.rows() == count() && tiles.cols() == points.cols(),
            "each frame needs its points, and a tile for each");
    const py::ssize_t stride = py::ssize_t{count()} * kRootBlockLength;
    py::array_t<float> result(
        {points.cols(), Eigen::Index{count()}, Eigen::Index{kRootBlockLength}});
    float* values = result.mutable_data();
    const py::gil_scoped_release release;
    parallel_for(count(), threads, [&](int index) {
      thread_local Frame frame;
      frame.read({images_[image_of_frame_[index]].view, reflected_[index] != 0},
                 {turns_[index], shifts_[index]}, layout_,
                 Places::of(tiles.row(index).transpose()));
      using Whole = Eigen::Matrix<std::int16_t, kRootBlockLength, Eigen::Dynamic>;
      const RootBlocks blocks = frame.blocks(cell, Places::of(points.row(index).transpose()));
      Eigen::MatrixXf::Map(values + py::ssize_t{index} * kRootBlockLength, kRootBlockLength,
                           points.cols(), Eigen::OuterStride<>(stride)) =
          Whole::Map(blocks, kRootBlockLength, points.cols()).cast<float>() / kRootUnit;
    });
    return result;
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(image_of_frame_.size()); }

  std::vector<HeldImage> images_;
  Eigen::VectorXi image_of_frame_;
  Eigen::VectorXi reflected_;
  Eigen::VectorXcd turns_;
  Eigen::VectorXcd shifts_;
  Layout layout_;
};

}  // namespace

void bind_aligner_training(py::module_& module) {
  using py::literals::operator""_a;
  py::class_<Layout>(module, "Layout")
      .def(py::init<int, int, int, bool>(), "width"_a, "height"_a, "tile"_a, "coarse"_a = false);
  py::class_<FrameSet>(module, "FrameSet")
      .def(py::init<const std::vector<py::object>&, Eigen::VectorXi, Eigen::VectorXi,
                    Eigen::VectorXcd, Eigen::VectorXcd, const Layout&>(),
           "images"_a, "image_of_frame"_a, "reflected"_a, "turns"_a, "shifts"_a, "layout"_a)
      .def("blocks", &FrameSet::blocks, "cell"_a, "tiles"_a, "points"_a, "threads"_a);
}

}  // namespace shapefit
