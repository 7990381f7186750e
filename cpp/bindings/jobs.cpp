#include "bindings/jobs.hpp"

#include <stdexcept>

#include "platform/parallel.hpp"
#include "platform/require.hpp"

namespace shapefit {

Job::Job(HeldImage pixels, py::handle guess, bool is_box) : image(std::move(pixels)) {
  if (is_box) {
    start = as_box(guess);
  } else {
    start = as_shape(guess, "the start");
  }
}

Errors run_jobs(const std::vector<py::object>& images, const std::vector<py::object>& guesses,
                bool are_boxes, int threads, const std::function<void(int, const Job&)>& fit) {
  require(images.size() == guesses.size(), "each image needs one box or start");
  const auto count = static_cast<int>(images.size());
  Errors errors(count);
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
  const py::gil_scoped_release release;
  parallel_for(count, threads, [&](int index) {
    const std::optional<Job>& job = jobs[index];
    try {
      if (job) fit(index, *job);
    } catch (const std::invalid_argument& error) {
      errors[index] = error.what();
    }
  });
  return errors;
}

std::pair<py::array_t<double>, Eigen::Map<Eigen::MatrixXcd>> blank_shapes(Eigen::Index count,
                                                                          Eigen::Index landmarks) {
  py::array_t<double> points({count, landmarks, Eigen::Index{2}});
  Eigen::Map<Eigen::MatrixXcd> shapes(reinterpret_cast<Point*>(points.mutable_data()), landmarks,
                                      count);
  shapes.fill({kNan, kNan});
  return {std::move(points), shapes};
}

}  // namespace shapefit
