#include <algorithm>
#include <cmath>
#include <memory>
#include <roadsense/error.hpp>
#include <utility>
#include <vector>

#include "core/base/step_time.hpp"
#include "core/fusion/baselines/central.hpp"
#include "core/fusion/methods.hpp"
#include "core/fusion/raw/entry_learner.hpp"
#include "core/model/tuning.hpp"
#include "core/regression/kalman_filter.hpp"

namespace roadsense::fusion {
namespace {

constexpr std::size_t kMostBytes = 2'000'000'000;
constexpr std::size_t kReadingsAtOnce = 96;

/// The exact GP on every reading, as a Kalman filter over all segments.
class Kalman final : public Central, public Belief {
 public:
  explicit Kalman(const FusionSetting& setting)
      : Central(setting.prior), log_(setting.network.size()), learner_(setting, log_) {
    restart(0);
  }

  std::vector<Estimate> estimates(Segments segments) const override {
    std::vector<Estimate> estimates =
        to_estimates(model_->prior(), segments, filter_->mean()(segments),
                     (filter_->explained_variances() - widened_)(segments));
    for (std::size_t i = 0; i < segments.size(); ++i)
      estimates[i].mean += model_->usual(segments[i]);
    return estimates;
  }

  std::vector<double> covariance(Segments rows, Segments columns) const override {
    Matrix block = kernel_block(model_->prior(), rows, columns) - filter_->explained(rows, columns);
    for (Index j = 0; j < block.cols(); ++j) {
      for (Index i = 0; i < block.rows() && widened_[columns[j]] > 0; ++i) {
        if (rows[i] == columns[j]) block(i, j) += widened_[columns[j]];
      }
    }
    return to_list(block);
  }

  const LearnedModel* learned() const override { return model_.get(); }

 private:
  struct Held {
    AgentId origin = 0;
    Reading reading;
  };

  void update(const std::deque<std::vector<Reading>>& fresh, double time_s) override {
    std::size_t first = held_.size();
    for (AgentId origin = 0; origin < fresh.size(); ++origin) {
      for (const Reading& reading : fresh[origin]) held_.push_back({origin, reading});
    }
    std::stable_sort(
        held_.data() + first, held_.data() + held_.size(),
        [](const Held& a, const Held& b) { return a.reading.time_s < b.reading.time_s; });
    if (prior_.learning && learn_from(std::span(held_).subspan(first), time_s)) {
      const double since_s = time_s - kModel.age.replayed * std::max(prior_.time_scale_s,
                                                                     model_->prior().time_scale_s);
      std::erase_if(held_, [&](const Held& held) { return held.reading.time_s < since_s; });
      restart(held_.empty() ? time_s : held_.front().reading.time_s);
      first = 0;
    }
    for (; first < held_.size(); first += kReadingsAtOnce) {
      correct(std::span(held_).subspan(first, std::min(kReadingsAtOnce, held_.size() - first)));
    }
    fade_widening(time_s);
    filter_->predict(time_s);
    if (!prior_.learning) held_.clear();
  }

  const Belief& belief_of(std::size_t /*node*/) const override { return *this; }

  /// Whether the model has changed.
  bool learn_from(std::span<const Held> fresh, double time_s) {
    for (const Held& held : fresh) {
      log_.add_origin(held.origin);
      log_.append(held.origin, held.reading);
      origins_ = std::max(origins_, held.origin + 1);
    }
    log_.expire_before(std::floor(time_s / kHourS) * kHourS -
                       kModel.age.replayed * prior_.time_scale_s);
    EntryTable table;
    for (AgentId origin = 0; origin < origins_; ++origin) table.add(log_.range_of(origin));
    learner_.next_step();
    const auto before = std::exchange(model_, learner_.model_from(table, time_s).model);
    return model_ != before;
  }

  void restart(double time_s) {
    filter_.reset();  // Two would not fit where one just does.
    filter_ = std::make_unique<KalmanFilter>(model_->prior(), all_segments(prior_.kernel->size()),
                                             time_s);
    widened_ = Vector::Zero(filter_->mean().size());
  }

  void fade_widening(double time_s) {
    widened_ *= persistence(model_->prior(), 2 * (time_s - filter_->time_s()));
  }

  void correct(std::span<const Held> readings) {
    std::vector<Residual> residuals;
    residuals.reserve(readings.size());
    for (const Held& held : readings)
      residuals.push_back(model_->residual(held.origin, held.reading));
    const std::vector<SegmentIndex> segments = segments_of(residuals);
    const double end_s = residuals.back().time_s;
    fade_widening(end_s);
    const Conditioning<> fit = filter_->correct(residuals, segments);
    const Vector innovations = fit.innovations();
    for (Index j = 0; j < fit.size(); ++j) {
      widened_[segments[j]] = 0;
      const double fading = persistence(model_->prior(), 2 * (end_s - residuals[j].time_s));
      for (const Widening& wider :
           model_->surprise(residuals[j], innovations[j], fit.lower()(j, j))) {
        widened_[wider.segment] = std::max(widened_[wider.segment], fading * wider.variance);
      }
    }
  }

  EntryLog log_;
  AgentId origins_ = 0;
  EntryLearner learner_;
  std::shared_ptr<const LearnedModel> model_ = learner_.model_from({}, 0).model;
  /// Oldest first.
  std::vector<Held> held_;
  std::unique_ptr<KalmanFilter> filter_;
  /// The variance that surprises have added, until a segment is read again.
  Vector widened_;
};

}  // namespace

double least_bytes_of_kalman(const FusionLoad& load) {
  const auto segments = static_cast<std::size_t>(load.segments);
  const std::size_t bytes = segments * segments * sizeof(double);
  if (bytes <= kMostBytes) return static_cast<double>(bytes);
  const std::size_t tenths = (bytes + 99'999'999) / 100'000'000;
  throw InputError("fusion 'full' would need " + std::to_string(tenths / 10) + '.' +
                   std::to_string(tenths % 10) + " GB of memory for " + std::to_string(segments) +
                   " segments, and its limit is 2 GB; use d2fas-district, or a smaller network");
}

std::unique_ptr<FleetFusion> make_kalman(const FusionSetting& setting) {
  least_bytes_of_kalman({.segments = static_cast<double>(setting.prior.kernel->size())});
  return std::make_unique<Kalman>(setting);
}

}  // namespace roadsense::fusion
