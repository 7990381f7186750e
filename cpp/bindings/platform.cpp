#include "bindings/bindings.hpp"
#include "platform/instruction_set.hpp"
#include "platform/parallel.hpp"

namespace shapefit {

void bind_platform(pybind11::module_& module) {
  module.def("instruction_set", [name = name_of(active_instruction_set())] { return name; });
  module.def("best_instruction_set", [] { return name_of(best_instruction_set()); });
  module.def("has_openmp", has_openmp);
  module.def("default_threads", default_threads);
}

}  // namespace shapefit
