#pragma once

#include <pybind11/pybind11.h>

namespace shapefit {

void bind_platform(pybind11::module_& module);
void bind_image(pybind11::module_& module);
void bind_hog(pybind11::module_& module);
void bind_shape(pybind11::module_& module);
void bind_lpsm(pybind11::module_& module);
void bind_bdm_search(pybind11::module_& module);
void bind_bdm(pybind11::module_& module);
void bind_aligner_training(pybind11::module_& module);
void bind_baselines(pybind11::module_& module);
void bind_aligner(pybind11::module_& module);
void bind_c_api(pybind11::module_& module);
void bind_text(pybind11::module_& module);
void bind_tracker(pybind11::module_& module);

}  // namespace shapefit
