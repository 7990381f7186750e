#include <pybind11/complex.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <utility>
#include <vector>

#include "baselines/asm.hpp"
#include "baselines/condensation.hpp"
#include "baselines/triangulated.hpp"
#include "bindings/bindings.hpp"
#include "bindings/fits.hpp"

namespace shapefit {
namespace {

using baselines::AsmLevel;
using baselines::AsmParts;
using baselines::Mesh;
using baselines::TriangulatedDp;

AsmParts make_asm_parts(std::vector<AsmLevel> levels, const Eigen::MatrixX3cd& placements,
                        int iterations) {
  return {std::move(levels), as_placements(placements), iterations};
}

TriangulatedDp make_dp(int width, int height, Shape mean, const Eigen::MatrixX3cd& placements,
                       Mesh mesh, Eigen::VectorXf edge_weights, int candidates, float pull) {
  return TriangulatedDp({width, height, std::move(mean), as_placements(placements), std::move(mesh),
                         std::move(edge_weights), candidates, pull});
}

std::pair<Eigen::VectorXi, float> match(const Mesh& mesh, const Eigen::MatrixXcf& candidates,
                                        std::vector<RowMatrix> sides) {
  auto [choices, cost] = mesh.match(candidates, std::move(sides));
  return {std::move(choices), cost};
}

}  // namespace

void bind_baselines(py::module_& module) {
  using py::literals::operator""_a;
  using Rows = const RowMatrix&;
  module.attr("PROFILE_LENGTH") = baselines::kProfileLength;
  py::class_<AsmLevel>(module, "AsmLevel")
      .def(py::init<int, int, bool, const Shape&, Rows, Rows, Rows, Rows, Rows,
                    const Eigen::VectorXf&>(),
           "width"_a, "height"_a, "signed"_a, "mean"_a, "bases"_a, "directions"_a, "means"_a,
           "whitening"_a, "gain"_a, "bounds"_a);
  py::class_<AsmParts>(module, "AsmParts")
      .def(py::init(&make_asm_parts), "levels"_a, "placements"_a, "iterations"_a);
  fitting_class<baselines::Asm>(module, "Asm").def(py::init<AsmParts>(), "parts"_a);
  fitting_class<baselines::CondensationAsm>(module, "CondensationAsm")
      .def(py::init<AsmParts, RowMatrix, float>(), "parts"_a, "noise"_a, "sharpness"_a);
  py::class_<Mesh>(module, "Mesh")
      .def(py::init<const Shape&, const Eigen::MatrixX3i&, Eigen::VectorXf>(), "mean"_a,
           "triangles"_a, "stiffness"_a)
      .def("match", match, "candidates"_a, "sides"_a);
  fitting_class<TriangulatedDp>(module, "TriangulatedDp")
      .def(py::init(&make_dp), "width"_a, "height"_a, "mean"_a, "placements"_a, "mesh"_a,
           "edge_weights"_a, "candidates"_a, "pull"_a);
}

}  // namespace shapefit
