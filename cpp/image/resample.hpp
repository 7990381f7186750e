#pragma once

#include "image/image_view.hpp"
#include "image/kernels.hpp"
#include "platform/buffer.hpp"

namespace shapefit {

constexpr int kMaxFrameSide = 1024;
constexpr int kSmallestSide = 8;  // of an image
constexpr int kLargestSide = 1'000'000;

void validate(const ImageView& image);

// Rejects a size that no working plane needs.
void require_plane_size(int width, int height);

// A plane in `storage`, with a spare vector before it and after it.
Plane make_plane(Buffer<float>& storage, int width, int height);

// The luma of the whole image.
Plane to_grey(const ImageView& image, Buffer<float>& storage);

// The same, scaled so that its values span 1; all zero if the image is blank.
Plane to_unit_contrast(const ImageView& image, Buffer<float>& storage);

struct Reduced {
  Plane pixels;
  Similarity from_frame;
};

// The luma of the part of the image that a frame of width x height pixels covers, averaged down to
// about the frame's scale. The work follows the frame's size, whatever the image's. A `rough`
// reduction reads 4 pixels of a square of 8 or more, not 9.
Reduced reduce_for(const ImageView& image, const Similarity& image_from_frame, int width,
                   int height, bool rough, Buffer<float>& storage);

// That part, interpolated at the frame's pixels. Beyond the image, its edge repeats.
Plane resample(const ImageView& image, const Similarity& image_from_frame, int width, int height,
               Buffer<float>& storage);

// Rejects pixels that are not finite.
ValueRange finite_range(const Plane& plane);

// The factor that makes the values span 1, or 0 if they are blank.
float contrast_gain(const ValueRange& range);
inline float contrast_gain(const Plane& plane) { return contrast_gain(finite_range(plane)); }

}  // namespace shapefit
