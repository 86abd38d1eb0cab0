#include <Eigen/Core>
#include <cmath>
#include <utility>

#include "core/model/kernels/correlation.hpp"
#include "core/model/kernels/embedding.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

class Relational final : public Correlation {
 public:
  Relational(std::shared_ptr<const Correlation> near,
             std::shared_ptr<const std::vector<double>> kinds)
      : near_(std::move(near)), kinds_(std::move(kinds)) {}

  std::size_t size() const override { return near_->size(); }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    near_->fill(rows, columns, out);
    add_citywide(rows, columns, out);
  }

  void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                       std::span<double> slopes) const override {
    near_->fill_with_slope(segments, values, slopes);
    add_citywide(segments, segments, values);
    for (double& slope : slopes) slope *= kModel.kernel.near_share();
  }

 private:
  void add_citywide(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                    std::span<double> out) const {
    Eigen::ArrayXd row_kinds(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) row_kinds[i] = (*kinds_)[rows[i]];
    Eigen::Map<Eigen::ArrayXXd> block(out.data(), rows.size(), columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      // Kinds are whole numbers, so this is 1 or 0, and unlike a comparison it is vectorised.
      const auto differs = (row_kinds - (*kinds_)[columns[j]]).abs().min(1.0);
      block.col(j) =
          1 - kModel.kernel.near_share() * (1 - block.col(j)) - kModel.kernel.kind_share * differs;
    }
  }

  std::shared_ptr<const Correlation> near_;
  std::shared_ptr<const std::vector<double>> kinds_;
};

}  // namespace

CorrelationFamily relational(const Network& network, bool exact) {
  const auto kinds = std::make_shared<std::vector<double>>();
  for (const Segment& segment : network.segments()) kinds->push_back(road_kind(segment));
  const auto near =
      squared_exponential(std::make_shared<Embedding>(embed_relations(network, exact)));
  return [=](double length_scale_m) {
    return std::make_shared<Relational>(near(length_scale_m), kinds);
  };
}

double road_kind(const Segment& segment) {
  return std::round(segment.speed_limit_kmh.value_or(0) / kModel.kernel.kind_kmh);
}

}  // namespace roadsense
