// Runs a public Fusion, which works in km/h, as a node, which works on the process f.
#include <algorithm>
#include <roadsense/error.hpp>

#include "core/fusion/node.hpp"

namespace roadsense {
namespace {

using MakeFusion = std::function<std::unique_ptr<Fusion>(const PriorView&)>;

class UserNode final : public FusionNode, public Belief {
 public:
  UserNode(const std::string& name, const Prior& prior, std::unique_ptr<Fusion> fusion)
      : name_(name), prior_(prior), fusion_(std::move(fusion)) {}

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
    std::vector<Estimate> estimates = fusion_->estimates(segments, time_s_);
    require(estimates.size() == segments.size(), "must give one estimate for each segment");
    for (std::size_t i = 0; i < segments.size(); ++i) {
      const PriorMoments moments = prior_.profile->at(segments[i], time_s_);
      const Estimate speed = estimates[i];
      require(std::isfinite(speed.mean + speed.variance), "gave an estimate that is not finite");
      estimates[i] = {(speed.mean - moments.mean_kmh) / moments.scale,
                      std::max(speed.variance, 0.0) / (moments.scale * moments.scale)};
    }
    return estimates;
  }

  std::vector<double> covariance(Segments rows, Segments columns) const override {
    std::optional<std::vector<double>> given = fusion_->covariance(rows, columns, time_s_);
    require(given.has_value(),
            "gives no covariances, and the policy needs them: implement its "
            "covariance(rows, columns, time_s), or use a policy such as greedy-variance");
    std::vector<double> block = std::move(given).value_or(std::vector<double>());
    require(block.size() == rows.size() * columns.size(),
            "must give one covariance for each row in each column");
    const auto scale = [&](SegmentIndex s) { return prior_.profile->at(s, time_s_).scale; };
    std::vector<double> row_scales(rows.size());
    std::ranges::transform(rows, row_scales.begin(), scale);
    auto entry = block.begin();
    for (const SegmentIndex column : columns) {
      const double column_scale = scale(column);
      for (const double row_scale : row_scales) {
        require(std::isfinite(*entry), "gave a covariance that is not finite");
        *entry++ /= row_scale * column_scale;
      }
    }
    return block;
  }

 private:
  void require(bool holds, const char* otherwise) const {
    if (!holds) throw InputError("the fusion method '" + name_ + "' " + otherwise);
  }

  const std::string& name_;
  const Prior& prior_;
  std::unique_ptr<Fusion> fusion_;
  double time_s_ = 0;
};

class UserFleet final : public FleetFusion, public PriorView {
 public:
  UserFleet(std::string name, const FusionSetting& setting, MakeFusion make)
      : name_(std::move(name)),
        network_(setting.network),
        prior_(setting.prior),
        make_(std::move(make)) {}

  std::unique_ptr<FusionNode> make_node(AgentId /*id*/) override {
    return std::make_unique<UserNode>(name_, prior_, make_(*this));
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
  double memory_s() const override { return prior_.time_scale_s; }

 private:
  std::string name_;
  const Network& network_;
  const Prior& prior_;
  MakeFusion make_;
};

}  // namespace

FusionMethod user_fusion(const std::string& name, MakeFusion make) {
  return {name, [name, make = std::move(make)](const FusionSetting& setting) {
            return std::make_unique<UserFleet>(name, setting, make);
          }};
}

}  // namespace roadsense
