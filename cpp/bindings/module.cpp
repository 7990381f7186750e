#include "bindings/bindings.hpp"

PYBIND11_MODULE(_core, module) {
  module.doc() = "The compiled core of shapefit. Not a public interface.";
  shapefit::bind_platform(module);
  shapefit::bind_text(module);
  shapefit::bind_image(module);
  shapefit::bind_hog(module);
  shapefit::bind_shape(module);
  shapefit::bind_lpsm(module);
  shapefit::bind_bdm_search(module);
  shapefit::bind_bdm(module);
  shapefit::bind_aligner_training(module);
  shapefit::bind_aligner(module);
  shapefit::bind_tracker(module);
  shapefit::bind_c_api(module);
  shapefit::bind_baselines(module);
}
