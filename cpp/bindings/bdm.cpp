#include <pybind11/complex.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "bdm/model.hpp"
#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "platform/parallel.hpp"
#include "platform/require.hpp"

namespace shapefit {
namespace {

using bdm::Fit;
using bdm::Model;
using Array = py::array_t<double>;

// One fit's input, converted while the GIL is held.
struct Job {
  Job(HeldImage pixels, py::handle guess, bool is_box) : image(std::move(pixels)) {
    if (is_box) {
      start = as_box(guess);
    } else {
      start = as_shape(guess, "the start");
    }
  }

  [[nodiscard]] Fit run(const Model& model, bool trace) const {
    return std::visit([&](const auto& from) { return model.fit(image.view, from, trace); }, start);
  }

  HeldImage image;
  std::variant<Box, Shape> start;
};

Model make_model(int frame_width, int frame_height, const py::object& mean, Eigen::MatrixXd bases,
                 Eigen::VectorXf spreads, const Eigen::MatrixX3cd& placements,
                 std::vector<bdm::Stage> stages) {
  std::vector<BoxPlacement> in_boxes;
  for (const auto& row : placements.rowwise()) in_boxes.push_back({{row[0], row[1]}, row[2]});
  return Model({frame_width, frame_height, as_shape(mean, "the mean shape"), std::move(bases),
                std::move(spreads), std::move(in_boxes), std::move(stages)});
}

std::tuple<Array, float, int, std::vector<Array>, std::vector<float>> fit(const Model& model,
                                                                          const py::object& image,
                                                                          const py::object& guess,
                                                                          bool is_box, bool trace) {
  const Job job(as_image(image), guess, is_box);
  Fit result;
  {
    const py::gil_scoped_release release;
    result = job.run(model, trace);
  }
  std::vector<Array> iterates(result.iterates.size());
  std::transform(result.iterates.begin(), result.iterates.end(), iterates.begin(), to_array);
  return {to_array(result.points), result.score, result.iterations, std::move(iterates),
          std::move(result.scores)};
}

// Returns the points, scores, iterations and errors of all items. A failed item has an error.
std::tuple<Array, Eigen::VectorXf, Eigen::VectorXi, std::vector<std::optional<std::string>>>
fit_many(const Model& model, const std::vector<py::object>& images,
         const std::vector<py::object>& guesses, bool are_boxes, int threads) {
  require(images.size() == guesses.size(), "each image needs one box or start");
  const auto count = static_cast<int>(images.size());
  std::vector<std::optional<std::string>> errors(count);
  std::vector<std::optional<Job>> jobs(count);
  std::optional<HeldImage> image;
  py::handle source;
  for (int index = 0; index < count; ++index) {
    try {
      // An image that serves many boxes is converted once.
      if (!image || !images[index].is(source)) {
        image = as_image(images[index]);
        source = images[index];
      }
      jobs[index].emplace(*image, guesses[index], are_boxes);
    } catch (const std::invalid_argument& error) {
      errors[index] = error.what();
    } catch (const py::type_error& error) {
      errors[index] = error.what();
    }
  }
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  Array points({Eigen::Index{count}, model.landmark_count(), Eigen::Index{2}});
  Eigen::Map<Eigen::MatrixXcd> shapes(reinterpret_cast<Point*>(points.mutable_data()),
                                      model.landmark_count(), count);
  shapes.fill({kNan, kNan});
  Eigen::VectorXf scores = Eigen::VectorXf::Constant(count, kNan);
  Eigen::VectorXi iterations = Eigen::VectorXi::Zero(count);
  {
    const py::gil_scoped_release release;
    parallel_for(count, threads, [&](int index) {
      const std::optional<Job>& job = jobs[index];
      if (!job) return;
      try {
        const Fit result = job->run(model, false);
        shapes.col(index) = result.points;
        scores[index] = result.score;
        iterations[index] = result.iterations;
      } catch (const std::invalid_argument& error) {
        errors[index] = error.what();
      }
    });
  }
  return {std::move(points), std::move(scores), std::move(iterations), std::move(errors)};
}

std::pair<Eigen::VectorXf, RowMatrix> evaluate(const Model& model, const py::object& image,
                                               const py::object& points, const RowMatrix& offsets) {
  const HeldImage held = as_image(image);
  const Shape shape = as_shape(points, "the points");
  const py::gil_scoped_release release;
  return model.evaluate(held.view, shape, offsets);
}

}  // namespace

void bind_bdm(py::module_& module) {
  using py::literals::operator""_a;
  py::classh<bdm::Score>(module, "Score")
      .def(py::init<bdm::Features, RowMatrix, Eigen::VectorXf, int, float, HistogramOptions>(),
           "features"_a, "betas"_a, "thresholds"_a, "stride"_a, "weight"_a, "options"_a);
  py::class_<bdm::Stage>(module, "Stage")
      .def(py::init<std::shared_ptr<const bdm::Score>, Eigen::MatrixXf, Eigen::VectorXf, float,
                    float, int, float>(),
           "score"_a, "directions"_a, "curvatures"_a, "prior_weight"_a, "momentum"_a,
           "iterations"_a, "tolerance"_a);
  py::class_<Model>(module, "BdmModel")
      .def(py::init(&make_model), "frame_width"_a, "frame_height"_a, "mean"_a, "bases"_a,
           "spreads"_a, "placements"_a, "stages"_a)
      .def("fit", fit, "image"_a, "guess"_a, "is_box"_a, "trace"_a)
      .def("fit_many", fit_many, "images"_a, "guesses"_a, "are_boxes"_a, "threads"_a)
      .def("evaluate", evaluate, "image"_a, "points"_a, "offsets"_a);
}

}  // namespace shapefit
