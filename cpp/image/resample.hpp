#pragma once

#include "image/image_view.hpp"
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

// The luma of the part of the image that a frame of width x height pixels covers. Beyond the image,
// its edge repeats. The work follows the frame's size, whatever the image's size or the scale.
Plane resample(const ImageView& image, const Similarity& image_from_frame, int width, int height,
               Buffer<float>& storage);

// The same into a plane of the caller's, whose stride may be negative.
void resample(const ImageView& image, const Similarity& image_from_frame, const Plane& frame);

// The factor that makes the plane's values span 1, or 0 if it is blank. Rejects non-finite pixels.
float contrast_gain(const Plane& plane);

}  // namespace shapefit
