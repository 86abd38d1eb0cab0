// Runs a public Fusion, which works in km/h, as a node, which works on the process f.
#include <algorithm>
#include <roadsense/error.hpp>

#include "core/fusion/node.hpp"

namespace roadsense {
namespace {

using MakeFusion = std::function<std::unique_ptr<Fusion>(const PriorView&)>;

class UserNode final : public FusionNode, public Belief {
 public:
  UserNode(const Prior& prior, std::unique_ptr<Fusion> fusion)
      : prior_(prior), fusion_(std::move(fusion)) {}

  void advance_to(double time_s) override { time_s_ = time_s; }
  void sense(const Reading& reading) override {
    const double nugget = prior_.profile->at(reading.segment, reading.time_s).nugget_sd_kmh;
    fusion_->sense({reading.time_s, reading.segment, reading.speed_kmh,
                    reading.noise_variance + nugget * nugget});
  }
  std::optional<Message::Content> compose(std::size_t round, std::size_t /*room*/) override {
    if (round > 0) return {};
    if (auto note = fusion_->broadcast()) return FusionNote{std::move(*note)};
    return {};
  }
  void hear(const SharedMessage& message) override {
    if (const auto* heard = std::get_if<FusionNote>(&message->content)) {
      fusion_->receive(message->origin, heard->note);
    }
  }
  const Belief& belief() override { return *this; }

  std::vector<Estimate> estimates(Segments segments) const override {
    std::vector<Estimate> estimates;
    estimates.reserve(segments.size());
    for (const SegmentIndex s : segments) {
      const PriorMoments moments = prior_.profile->at(s, time_s_);
      const Estimate speed = fusion_->estimate(s, time_s_);
      if (!std::isfinite(speed.mean + speed.variance)) {
        throw InputError("the fusion method gave an estimate that is not finite");
      }
      estimates.push_back({(speed.mean - moments.mean_kmh) / moments.scale,
                           std::max(speed.variance, 0.0) / (moments.scale * moments.scale)});
    }
    return estimates;
  }

  /// The prior's correlations, at the method's variances.
  std::vector<double> covariance(Segments rows, Segments columns) const override {
    std::vector<double> block(rows.size() * columns.size());
    prior_.kernel->fill(rows, columns, block);
    const std::vector<Estimate> of_rows = estimates(rows);
    const std::vector<Estimate> of_columns = estimates(columns);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double share = of_columns[j].variance / prior_.kernel->variance(columns[j]);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        block[i + j * rows.size()] *=
            std::sqrt(share * of_rows[i].variance / prior_.kernel->variance(rows[i]));
      }
    }
    return block;
  }

 private:
  const Prior& prior_;
  std::unique_ptr<Fusion> fusion_;
  double time_s_ = 0;
};

class UserFleet final : public FleetFusion, public PriorView {
 public:
  UserFleet(const FusionSetting& setting, MakeFusion make)
      : network_(setting.network), prior_(setting.prior), make_(std::move(make)) {}

  std::unique_ptr<FusionNode> make_node(AgentId /*id*/) override {
    return std::make_unique<UserNode>(prior_, make_(*this));
  }
  void advance_to(double /*time_s*/) override {}
  std::size_t rounds() const override { return 1; }

  const Network& network() const override { return network_; }
  double mean(SegmentIndex s, double time_s) const override {
    return prior_.profile->at(s, time_s).mean_kmh;
  }
  double covariance(SegmentIndex a, double a_s, SegmentIndex b, double b_s) const override {
    double k = 0;
    prior_.kernel->fill({&a, 1}, {&b, 1}, {&k, 1});
    return k * persistence(prior_, a_s - b_s) * prior_.profile->at(a, a_s).scale *
           prior_.profile->at(b, b_s).scale;
  }

 private:
  const Network& network_;
  const Prior& prior_;
  MakeFusion make_;
};

}  // namespace

FusionMethod user_fusion(std::string name, MakeFusion make) {
  return {std::move(name), [make = std::move(make)](const FusionSetting& setting) {
            return std::make_unique<UserFleet>(setting, make);
          }};
}

}  // namespace roadsense
