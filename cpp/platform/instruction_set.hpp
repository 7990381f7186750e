#pragma once

#include <cstdint>

namespace shapefit {

// In rising order. The baseline is SSE2 on x86-64 and NEON on 64-bit Arm.
enum class InstructionSet : std::uint8_t { kBaseline, kAvx2, kAvx512 };

const char* name_of(InstructionSet set);
InstructionSet best_instruction_set();

// The best set that the environment variable SHAPEFIT_ISA allows. Fixed by the first call.
InstructionSet active_instruction_set();

// A module lists its vector kernels in a table of function pointers. Its kernels.cpp, compiled
// once for each instruction set, fills in that set's table.
template <class Table, InstructionSet Set>
const Table& kernel_table();

#define SHAPEFIT_DECLARE_KERNELS(Table)                          \
  template <>                                                    \
  const Table& kernel_table<Table, InstructionSet::kBaseline>(); \
  template <>                                                    \
  const Table& kernel_table<Table, InstructionSet::kAvx2>();     \
  template <>                                                    \
  const Table& kernel_table<Table, InstructionSet::kAvx512>()

template <class Table>
const Table& kernels() {
#ifdef __x86_64__
  const InstructionSet set = active_instruction_set();
  if (set == InstructionSet::kAvx512) return kernel_table<Table, InstructionSet::kAvx512>();
  if (set == InstructionSet::kAvx2) return kernel_table<Table, InstructionSet::kAvx2>();
#endif
  return kernel_table<Table, InstructionSet::kBaseline>();
}

// Buffers are padded to this many floats, so that no kernel needs a scalar tail.
constexpr int kMaxLanes = 16;

// Static, because kernels.cpp must share no compiled code with other instruction sets.
static constexpr int round_up(int count, int multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace shapefit
