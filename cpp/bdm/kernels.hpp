#pragma once

#include <cstddef>
#include <cstdint>

#include "hog/kernels.hpp"
#include "platform/instruction_set.hpp"

namespace shapefit::bdm {

// The weak classifiers of one score. Arrays over classifiers are padded with zeros to `padded`.
struct ClassifierView {
  int count;
  int padded;  // a multiple of kMaxLanes
  int stride;  // histogram nodes between the blocks that are interpolated
  int cells;
  const std::int32_t* cell_sizes;  // in nodes: all widths, then all heights
  const float* betas;
  const float* thresholds;
};

// For each classifier, beta . h at the 3 x 3 lattice points round its latest position.
// Most blocks stay near one lattice point from one iteration to the next, and are not read again.
struct ProjectionCache {
  std::int32_t* centres;  // all x, then all y; kNoCentre at first
  float* projections;     // nine arrays over classifiers
};
constexpr std::int32_t kNoCentre = -200'000'000;

struct BdmKernels {
  // Returns the sum of the classifiers at `positions` (all x, then all y, in lattice steps), and
  // writes its derivatives by those positions.
  float (*classify)(const HistogramView& histogram, const ClassifierView& classifiers,
                    const float* positions, const ProjectionCache& cache, float* slopes);
};

}  // namespace shapefit::bdm

namespace shapefit {
SHAPEFIT_DECLARE_KERNELS(bdm::BdmKernels);
}
