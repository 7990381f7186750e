#pragma once

#include <cstdint>

#include "hog/kernels.hpp"
#include "image/image_view.hpp"
#include "platform/buffer.hpp"

namespace shapefit {

void validate(const HistogramOptions& options);
void validate(const HistogramOptions& options, int width, int height);
void validate(const BlockShape& shape, int pitch);

// The length of a block as the kernels hold it, padding included.
inline int block_length(int cells, int bins) { return cells * cells * round_up(bins, 8); }

// The top-left corner, in nodes, of a block whose centre is at a pixel coordinate.
inline double block_corner(double centre, int cells, int cell_nodes, int pitch) {
  return (centre + 0.5) / pitch - 0.5 * cells * cell_nodes;
}

// Running sums of a plane's gradient votes, by orientation.
class IntegralHistogram {
 public:
  // Takes valid options. The plane's contrast is normalised, and non-finite pixels are rejected.
  void compute(const Plane& plane, const HistogramOptions& options);

  [[nodiscard]] const HistogramView& view() const { return view_; }
  [[nodiscard]] bool is_blank() const { return is_blank_; }
  [[nodiscard]] const HistogramOptions& options() const { return options_; }

  // For each of `count` centres (x, y) in pixels, writes the block's cells^2 * bins values, or else
  // their derivatives by x and then by y. The arguments are checked.
  void blocks(const BlockShape& shape, const double* centres, std::ptrdiff_t count,
              bool derivatives, float* result) const;

 private:
  Buffer<std::uint32_t> sums_;
  HistogramView view_{};
  HistogramOptions options_;
  bool is_blank_ = true;
};

// Of a whole image. The options are checked.
IntegralHistogram histogram_of(const ImageView& image, const HistogramOptions& options);

}  // namespace shapefit
