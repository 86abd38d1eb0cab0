#include "core/base/parallel.hpp"
#include "core/fusion/baselines/central.hpp"
#include "core/fusion/methods.hpp"
#include "core/regression/batch_belief.hpp"
#include "core/regression/block_belief.hpp"

// The central baselines. They use none of the incremental updates, so that their agreement with
// the decentralised methods is a real check.
namespace roadsense::fusion {
namespace {

class RefittedCentral final : public Central {
 public:
  RefittedCentral(const FusionSetting& setting, Refitted method)
      : Central(setting.prior), method_(method), retention_{setting.window} {}

 private:
  void update(const std::deque<std::vector<Reading>>& fresh, double time_s) override {
    time_s_ = time_s;
    windows_.resize(fresh.size(), {prior_, retention_});
    for (std::size_t node = 0; node < fresh.size(); ++node) {
      for (const Reading& reading : fresh[node]) windows_[node].add(to_residual(prior_, reading));
    }
    beliefs_.clear();
    shared_ = method_ == Refitted::sod ? fit_subset() : fit_blocks();
    if (method_ != Refitted::pic) return;
    for (const auto& block : blocks_) {
      beliefs_.push_back(std::make_unique<PicBelief>(prior_, block, *global_));
    }
  }

  const Belief& belief_of(std::size_t node) const override {
    return method_ == Refitted::pic ? *beliefs_[node] : *shared_;
  }
  std::span<const Residual> residuals_of(std::size_t node) const override {
    return windows_[node].readings();
  }

  const Belief* fit_blocks() {
    blocks_.resize(windows_.size());
    parallel_for(windows_.size(), [&](std::size_t agent) {
      blocks_[agent] = Refit(prior_, windows_[agent].readings(), time_s_);
    });
    Summary total = Summary::empty(prior_.support.segments.size(), time_s_);
    for (const Refit& block : blocks_) total += block.summary;
    return &global_.emplace(prior_, total);
  }

  const Belief* fit_subset() {
    std::vector<Residual> all;
    for (const ResidualWindow& window : windows_) {
      all.insert(all.end(), window.readings().begin(), window.readings().end());
    }
    const std::vector<Residual> chosen = choose_subset(prior_, all, time_s_);
    subset_.emplace(prior_, BlockOptions{{chosen.size()}, /*summarised=*/false}, time_s_);
    for (const Residual& reading : chosen) subset_->add(reading);
    return beliefs_.emplace_back(std::make_unique<BlockBelief>(*subset_)).get();
  }

  Refitted method_;
  Retention retention_;
  const Belief* shared_ = nullptr;
  double time_s_ = 0;
  std::vector<ResidualWindow> windows_;
  std::vector<Refit> blocks_;
  std::optional<SupportBelief> global_;
  std::optional<Block> subset_;
  std::vector<std::unique_ptr<Belief>> beliefs_;
};

}  // namespace

std::unique_ptr<FleetFusion> make_refitted(const FusionSetting& setting, Refitted method) {
  return std::make_unique<RefittedCentral>(setting, method);
}

double least_bytes_of_refitted(const FusionLoad& load, Refitted method) {
  const double rows = load.kept_readings();
  double each = rows * sizeof(Residual);
  if (method != Refitted::sod) each += sizeof(double) * rows * rows + load.summary_bytes();
  return load.feature_bytes() + load.agents * each;
}

}  // namespace roadsense::fusion
