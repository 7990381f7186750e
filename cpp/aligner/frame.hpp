// The part of an image that one level of the Aligner reads.
#pragma once

#include <cstdint>
#include <vector>

#include "aligner/anchors.hpp"
#include "aligner/weights.hpp"
#include "hog/root_kernels.hpp"
#include "image/image_view.hpp"
#include "image/shear.hpp"
#include "shape/placement.hpp"

namespace shapefit::aligner {

// An image, or its reflection: the same pixels with x negated.
struct View {
  ImageView image;
  bool reflected;
};

inline Point reflect(Point point) { return -std::conj(point); }

struct Layout {
  int width;
  int height;
  int tile;     // unless 0, only a square of this side round each anchor is read
  bool coarse;  // it reads fewer pixels and takes larger cells, at the cost of more noise

  void validate() const;
  void validate_cell(int cell) const;
  [[nodiscard]] int largest_cell() const { return coarse ? 8 : 6; }
};

// A few landmarks on a large object need fine detail, but only near themselves, so a frame may be
// a set of tiles. It is held transposed, which saves the shears a transposition on upright objects.
class Frame {
 public:
  // `anchors` are the centres of the tiles, if the layout has any.
  void read(const View& view, const Pose& view_from_frame, const Layout& layout,
            const Places& anchors);

  // A root block for each point, valid until the next call. Point i is read from tile i.
  RootBlocks blocks(int cell, const Places& points);
  [[nodiscard]] RootBlocks last_blocks() const { return roots_.data(); }

  [[nodiscard]] bool is_blank() const { return mean_vote_ == 0; }

 private:
  // What a tile, or the whole frame, covers of the image.
  struct Piece {
    Buffer<float> storage;
    Plane pixels;
    Lattice lattice;

    void read(const View& view, Pose pose, int width, int height, bool rough);
  };

  void integrate(int count, const ValueRange& range, const Levels& levels);
  const RootHistogram& wide_histogram();

  Layout layout_{};
  std::vector<Piece> pieces_;
  Buffer<std::uint16_t> levels_;
  Buffer<std::uint16_t> sums_;
  Buffer<std::uint16_t> wide_sums_;
  Buffer<std::int16_t> roots_;
  RootHistogram histogram_{};       // of the first piece
  RootHistogram wide_histogram_{};  // made when it is first needed
  Places tile_origins_;
  float mean_vote_ = 0;  // of a node
};

}  // namespace shapefit::aligner
