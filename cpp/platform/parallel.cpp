#include "platform/parallel.hpp"

#include <algorithm>
#include <exception>
#include <mutex>

#ifdef _OPENMP
#include <omp.h>
#endif
#if defined(_OPENMP) && defined(__linux__)
#include <pthread.h>
#endif

namespace shapefit {

#if defined(_OPENMP) && defined(__linux__)
// In a forked child, GNU OpenMP would wait for ever for the parent's worker threads.
[[maybe_unused]] const int kForkHandler =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
#endif

#ifdef _OPENMP
bool has_openmp() { return true; }
int default_threads() { return omp_get_max_threads(); }
#else
bool has_openmp() { return false; }
int default_threads() { return 1; }
#endif

void parallel_for(int count, int threads, const std::function<void(int)>& work) {
  std::exception_ptr failure;
  std::mutex failure_mutex;
  [[maybe_unused]] const int team = std::max(1, std::min(threads, count));
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(team)
#endif
  for (int index = 0; index < count; ++index) {
    try {
      work(index);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex);
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace shapefit
