#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"

namespace shapefit {
namespace {

// Each value to three decimals, after a comma; nothing for NaN. In Python, printing a face's
// points takes longer than fitting them.
std::string csv_cells(const Doubles& values) {
  constexpr std::size_t kLongestCell = 24;
  std::string text(kLongestCell * values.size(), ' ');
  char* end = text.data();
  for (const double* value = values.data(); value != values.data() + values.size(); ++value) {
    *end++ = ',';
    if (!(std::abs(*value) < 1e15)) continue;
    const std::int64_t thousandths = std::llrint(std::abs(*value) * 1000);
    if (*value < 0 && thousandths > 0) *end++ = '-';
    char* point = std::to_chars(end, end + 16, thousandths / 1000).ptr;
    end = std::to_chars(point, point + 4, 1000 + thousandths % 1000).ptr;
    *point = '.';  // in place of the 1 that kept the leading zeros
  }
  text.resize(end - text.data());
  return text;
}

}  // namespace

void bind_text(py::module_& module) { module.def("csv_cells", csv_cells, py::arg("values")); }

}  // namespace shapefit
