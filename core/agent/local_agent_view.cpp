#include "core/agent/local_agent_view.hpp"

#include <cmath>

#include "core/model/learning/learned_model.hpp"

namespace roadsense {
namespace {

/// Methods that are equal in theory differ in the last bits, which must not break a tie.
double rounded(double value) { return static_cast<float>(value); }

}  // namespace

double LocalAgentView::travel_time_s(SegmentIndex s) const {
  return vehicle_.drives ? driving_time_s(network().segment(s).length_m, mean(s)) : step_s();
}

double LocalAgentView::usual_travel_time_s(SegmentIndex s) const {
  return vehicle_.drives ? driving_time_s(network().segment(s).length_m, prior_mean(s)) : step_s();
}

const Prior& LocalAgentView::prior() const {
  return learned_ != nullptr ? learned_->prior() : common_.prior;
}

PriorMoments LocalAgentView::moments(SegmentIndex s) const {
  return learned_ != nullptr ? learned_->moments(s, common_.moments[s]) : common_.moments[s];
}

double LocalAgentView::prior_mean(SegmentIndex s) const { return moments(s).mean_kmh; }

bool LocalAgentView::learns_usual_speeds() const {
  return learned_ != nullptr && common_.prior.learning && common_.prior.learning->usual_speeds;
}

double LocalAgentView::unrest(SegmentIndex s) const {
  return variance_inflation(moments(s), mean(s));
}

double LocalAgentView::announced_visit_s(SegmentIndex s, AgentId below) const {
  double nearest_s = kForever;
  peers_.for_walks_through(s, [&](const Inbox::Item<Walk>& walk, std::size_t place) {
    if (walk.sender >= below || walk.sender == id()) return;
    // A walk starts with what was driven in the step of its sending, and is read a step later.
    double driving_s = vehicle_.drives ? 0 : static_cast<double>(place) * step_s();
    for (std::size_t i = 0; vehicle_.drives && i < place; ++i) {
      driving_s += usual_travel_time_s((*walk.content)[i]);
    }
    const double due_s = walk.sent_s + step_s() * (1 + std::floor(driving_s / step_s() + 1e-9));
    if (std::abs(due_s - time_s()) < std::abs(nearest_s - time_s())) nearest_s = due_s;
  });
  return nearest_s;
}

Estimate LocalAgentView::estimate(SegmentIndex s) const {
  if (map_ != nullptr) return (*map_)[s];
  prefetch(std::span(&s, 1));
  return known_[asked_.add(s).first];
}

void LocalAgentView::prefetch(std::span<const SegmentIndex> segments) const {
  if (map_ != nullptr) return;
  std::vector<SegmentIndex> unknown;
  for (const SegmentIndex s : segments) {
    if (asked_.add(s).second) unknown.push_back(s);
  }
  if (unknown.empty()) return;
  const std::vector<Estimate> estimates = belief_.estimates(unknown);
  known_.insert(known_.end(), estimates.begin(), estimates.end());
}

double LocalAgentView::mean(SegmentIndex s) const {
  return rounded(speed_of(common_.moments[s], estimate(s).mean));
}

double LocalAgentView::variance(SegmentIndex s) const {
  return rounded(scale(s) * scale(s) * estimate(s).variance);
}

double LocalAgentView::prior_variance(SegmentIndex s) const {
  return rounded(scale(s) * scale(s) * prior().kernel->variance(s));
}

double LocalAgentView::noise_variance(SegmentIndex s) const {
  const double sensor = common_.prior.noise_sd_kmh;
  const double nugget = learned_ != nullptr ? learned_->nugget_sd_kmh(common_.moments[s])
                                            : common_.moments[s].nugget_sd_kmh;
  const double crossing = vehicle_.reads_own_speed ? crossing_variance(common_.prior, s, time_s(),
                                                                       common_.moments[s].mean_kmh)
                                                   : 0;
  return sensor * sensor + vehicle_.extra_noise_variance + crossing + nugget * nugget;
}

std::vector<double> LocalAgentView::scaled(std::vector<double> block,
                                           std::span<const SegmentIndex> rows,
                                           std::span<const SegmentIndex> columns) const {
  auto entry = block.begin();
  for (const SegmentIndex column : columns) {
    for (const SegmentIndex row : rows) *entry++ *= scale(row) * scale(column);
  }
  return block;
}

std::vector<double> LocalAgentView::covariance(std::span<const SegmentIndex> rows,
                                               std::span<const SegmentIndex> columns) const {
  return scaled(belief_.covariance(rows, columns), rows, columns);
}

std::vector<double> LocalAgentView::prior_covariance(std::span<const SegmentIndex> rows,
                                                     std::span<const SegmentIndex> columns) const {
  std::vector<double> block(rows.size() * columns.size());
  prior().kernel->fill(rows, columns, block);
  return scaled(std::move(block), rows, columns);
}

std::vector<double> LocalAgentView::coupling(std::span<const SegmentIndex> rows,
                                             std::span<const SegmentIndex> columns) const {
  return scaled(belief_.coupling(rows, columns), rows, columns);
}

}  // namespace roadsense
