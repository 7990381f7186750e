#pragma once

#include <sstream>
#include <stdexcept>

namespace shapefit {

// Throws std::invalid_argument with the parts joined into one message.
template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw std::invalid_argument(message.str());
}

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) reject(parts...);
}

// NaN is in no range.
template <class Number>
void require_range(const char* name, Number value, Number lowest, Number highest) {
  require(value >= lowest && value <= highest, name, " is ", value, ", but must be from ", lowest,
          " to ", highest);
}

}  // namespace shapefit
