#include <array>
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
  std::string text;
  std::array<char, 24> digits{};
  for (const double* value = values.data(); value != values.data() + values.size(); ++value) {
    text += ',';
    if (!(std::abs(*value) < 1e15)) continue;
    const std::int64_t thousandths = std::llrint(std::abs(*value) * 1000);
    if (*value < 0 && thousandths > 0) text += '-';
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), thousandths / 1000).ptr);
    std::to_chars(digits.begin(), digits.end(), 1000 + thousandths % 1000);
    text.append(1, '.').append(&digits[1], 3);
  }
  return text;
}

}  // namespace

void bind_text(py::module_& module) { module.def("csv_cells", csv_cells, py::arg("values")); }

}  // namespace shapefit
