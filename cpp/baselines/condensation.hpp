// An ASM that follows many hypotheses at once, by CONDENSATION (Isard and Blake, 1998).
#pragma once

#include "baselines/asm.hpp"

namespace shapefit::baselines {

class CondensationAsm : public Refiner<CondensationAsm> {
 public:
  // `noise` has a row of Gaussian changes to the first level's parameters for each particle, which
  // makes a fit repeatable. A particle's weight is exp(sharpness * its score).
  CondensationAsm(AsmParts parts, RowMatrix noise, float sharpness);

  [[nodiscard]] Fit refine(const ImageView& image, const Shape& start, bool trace) const;
  [[nodiscard]] const Shape& mean() const { return parts_.levels[0].mean(); }
  [[nodiscard]] const std::vector<BoxPlacement>& placements() const { return parts_.placements; }

 private:
  // One round on the particles, which are columns: diffuse, drift, weigh and select. Returns
  // their weighted mean.
  Eigen::VectorXf condense(const AsmLevel& level, const AsmLevel::Frame& frame, int round,
                           float spread, Eigen::MatrixXf& particles) const;

  AsmParts parts_;
  RowMatrix noise_;
  float sharpness_;
};

}  // namespace shapefit::baselines
