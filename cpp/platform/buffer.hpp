#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

#include "platform/instruction_set.hpp"

namespace shapefit {

// Working memory for kernels: aligned to a cache line, with a spare vector at its end, and kept
// from one use to the next so that a fit need not allocate.
template <class T>
class Buffer {
 public:
  // Makes room for `count` values. What the buffer held may be lost.
  T* reserve(std::size_t count) {
    if (count + kMaxLanes > capacity_) {
      data_.reset(static_cast<T*>(::operator new((count + kMaxLanes) * sizeof(T), kAlignment)));
      capacity_ = count + kMaxLanes;
      std::fill_n(data_.get(), capacity_, T{});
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
