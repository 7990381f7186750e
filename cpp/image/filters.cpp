#include "image/filters.hpp"

#include <algorithm>
#include <cmath>

#include "image/filter_kernels.hpp"
#include "image/resample.hpp"
#include "platform/require.hpp"

namespace shapefit {

Plane gaussian_blur(const Plane& source, float sigma, Buffer<float>& storage) {
  require_range("sigma", sigma, 0.0F, 50.0F);
  const auto radius = static_cast<int>(std::lround(3 * sigma));
  std::vector<float> taps(radius + 1, 1);
  float total = 1;
  for (int step = 1; step <= radius; ++step) {
    taps[step] = std::exp(-0.5F * static_cast<float>(step * step) / (sigma * sigma));
    total += 2 * taps[step];
  }
  for (float& tap : taps) tap /= total;
  Buffer<float> line;
  const Plane target = make_plane(storage, source.width, source.height);
  kernels<FilterKernels>().smooth(source, taps.data(), radius, target,
                                  line.reserve(source.stride + 2 * radius));
  return target;
}

Plane difference_of_gaussians(const Plane& source, float inner_sigma, float outer_sigma,
                              Buffer<float>& storage) {
  Buffer<float> outer_storage;
  const Plane inner = gaussian_blur(source, inner_sigma, storage);
  const Plane outer = gaussian_blur(source, outer_sigma, outer_storage);
  for (int y = 0; y < inner.height; ++y) {
    float* row = inner.data + y * inner.stride;
    const float* wider = outer.data + y * outer.stride;
    for (int x = 0; x < inner.width; ++x) row[x] -= wider[x];
  }
  return inner;
}

std::vector<std::array<int, 2>> canny(const Plane& source, float sigma, float low, float high) {
  require(low > 0 && low <= high, "Canny's thresholds are ", low, " and ", high,
          ", but must be positive and in rising order");
  Buffer<float> blurred;
  Buffer<float> storage;
  Buffer<float> lines;
  const Plane ridges = make_plane(storage, source.width, source.height);
  const double total =
      kernels<FilterKernels>().ridges(gaussian_blur(source, sigma, blurred), ridges,
                                      lines.reserve(8 * (source.stride + kMaxLanes)));
  const auto mean = static_cast<float>(total / source.width / source.height);
  const auto at = [&](int x, int y) -> float& { return ridges.data[y * ridges.stride + x]; };

  // Hysteresis: weak pixels count if they lead to a strong one. An edge is marked by a -1.
  std::vector<std::array<int, 2>> edges;
  std::size_t followed = 0;
  const auto accept = [&](int x, int y, float threshold) {
    if (at(x, y) > threshold * mean) {
      at(x, y) = -1;
      edges.push_back({x, y});
    }
  };
  for (int y = 0; y < ridges.height; ++y) {
    for (int x = 0; x < ridges.width; ++x) accept(x, y, high);
  }
  while (followed < edges.size()) {
    const auto [centre_x, centre_y] = edges[followed++];
    for (int y = std::max(centre_y - 1, 0); y < std::min(centre_y + 2, ridges.height); ++y) {
      for (int x = std::max(centre_x - 1, 0); x < std::min(centre_x + 2, ridges.width); ++x) {
        accept(x, y, low);
      }
    }
  }
  std::sort(edges.begin(), edges.end(), [](const auto& first, const auto& second) {
    return first[1] != second[1] ? first[1] < second[1] : first[0] < second[0];
  });
  return edges;
}

}  // namespace shapefit
