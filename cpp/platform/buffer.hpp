#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "platform/instruction_set.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace shapefit {

// Faulting in a large buffer page by page would cost several times as much as filling it.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kHugePage = std::size_t{2} * 1024 * 1024;
  if (std::align(kHugePage, kHugePage, data, bytes) != nullptr) madvise(data, bytes, MADV_HUGEPAGE);
#endif
}

// Working memory for kernels: aligned to a cache line, with a spare vector at its end, and kept
// from one use to the next so that a fit need not allocate.
template <class T>
class Buffer {
 public:
  // Makes room for `count` values. They are not initialised, and what the buffer held may be lost.
  T* reserve(std::size_t count) {
    if (count + kMaxLanes > capacity_) {
      data_.reset(static_cast<T*>(::operator new((count + kMaxLanes) * sizeof(T), kAlignment)));
      capacity_ = count + kMaxLanes;
      prefer_huge_pages(data_.get(), capacity_ * sizeof(T));
    }
    return data_.get();
  }

  [[nodiscard]] T* data() { return data_.get(); }
  [[nodiscard]] const T* data() const { return data_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Release {
    void operator()(T* data) const { ::operator delete(data, kAlignment); }
  };

  std::unique_ptr<T, Release> data_;
  std::size_t capacity_ = 0;
};

}  // namespace shapefit
