#include "aligner/regressor.hpp"

#include <algorithm>
#include <utility>

#include "platform/require.hpp"

namespace shapefit::aligner {

Regressor::Regressor(int cell, int points, const RowMatrix& directions,
                     const Eigen::VectorXf& centres, const RowMatrix& gather,
                     const RowMatrix& scatter, Eigen::VectorXf biases)
    : cell_(cell),
      directions_(directions, points),
      gather_(gather, centres),
      scatter_(scatter, Eigen::VectorXf::Zero(scatter.rows())),
      biases_(std::move(biases)) {
  require(gather.cols() == scatter.rows() && scatter.cols() == biases_.size(),
          "the factors of a step do not match");
}

void Regressor::validate(const Layout& layout, Eigen::Index points, Eigen::Index inputs,
                         Eigen::Index outputs) const {
  layout.validate_cell(cell_);
  require(points == directions_.blocks() && gather_.inputs() == directions_.count() + inputs &&
              biases_.size() == outputs,
          "a step does not match its anchors and the model's landmarks");
}

void Regressor::add(Frame& frame, const Places& points, const float* inputs, float* outputs) const {
  thread_local Buffer<float> scratch;
  float* features = scratch.reserve(gather_.padded_inputs() + scatter_.padded_inputs() +
                                    scatter_.padded_outputs());
  float* gathered = features + gather_.padded_inputs();
  float* scattered = gathered + scatter_.padded_inputs();
  directions_.project(frame.blocks(cell_, points), features);
  std::copy_n(inputs, gather_.inputs() - directions_.count(), features + directions_.count());
  gather_.apply(features, gathered);
  scatter_.apply(gathered, scattered);
  Eigen::VectorXf::Map(outputs, biases_.size()) +=
      Eigen::VectorXf::Map(scattered, biases_.size()) + biases_;
}

}  // namespace shapefit::aligner
