#include "platform/instruction_set.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>

#include "platform/require.hpp"

namespace shapefit {
namespace {

InstructionSet highest_allowed() {
  const char* setting = std::getenv("SHAPEFIT_ISA");
  if (setting == nullptr || *setting == '\0') return InstructionSet::kAvx512;
  std::string name = setting;
  for (char& letter : name) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  for (const auto set :
       {InstructionSet::kBaseline, InstructionSet::kAvx2, InstructionSet::kAvx512}) {
    if (name == name_of(set)) return set;
  }
  reject("SHAPEFIT_ISA is '", setting, "', but must be baseline, avx2 or avx512");
}

}  // namespace

const char* name_of(InstructionSet set) {
  if (set == InstructionSet::kAvx512) return "avx512";
  return set == InstructionSet::kAvx2 ? "avx2" : "baseline";
}

InstructionSet best_instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return avx512 ? InstructionSet::kAvx512 : InstructionSet::kAvx2;
  }
#endif
  return InstructionSet::kBaseline;
}

InstructionSet active_instruction_set() {
  static const InstructionSet active = std::min(best_instruction_set(), highest_allowed());
  return active;
}

}  // namespace shapefit
