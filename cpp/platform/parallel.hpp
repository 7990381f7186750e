#pragma once

#include <functional>

namespace shapefit {

bool has_openmp();

// What OMP_NUM_THREADS and the CPU affinity allow; 1 without OpenMP.
int default_threads();

// Calls work(0) ... work(count - 1) in any order, and rethrows an exception from any of them.
void parallel_for(int count, int threads, const std::function<void(int)>& work);

}  // namespace shapefit
