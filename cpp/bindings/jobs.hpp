// The input of fits from a box or a start, and the loop over a batch of them.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "bindings/arrays.hpp"

namespace shapefit {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// One fit's input, converted while the GIL is held.
struct Job {
  Job(HeldImage pixels, py::handle guess, bool is_box);

  HeldImage image;
  std::variant<Box, Shape> start;
};

using Errors = std::vector<std::optional<std::string>>;

// Calls fit(index, job) for each image and guess, in parallel and without the GIL. An item whose
// input is rejected gets an error, and the rest go on.
Errors run_jobs(const std::vector<py::object>& images, const std::vector<py::object>& guesses,
                bool are_boxes, int threads, const std::function<void(int, const Job&)>& fit);

// An array (count, landmarks, 2) of NaN, and a view of it with a column for each shape.
std::pair<py::array_t<double>, Eigen::Map<Eigen::MatrixXcd>> blank_shapes(Eigen::Index count,
                                                                          Eigen::Index landmarks);

}  // namespace shapefit
