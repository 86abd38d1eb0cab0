#include "core/model/profiles.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/quantile.hpp"
#include "core/model/kernels/embedding.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

PriorMoments moments(double mean_kmh, double scale, double nugget_sd_kmh, double clear_kmh) {
  return {mean_kmh, scale, nugget_sd_kmh * std::sqrt(scale), clear_kmh};
}

/// How far speeds swing on a road at this speed: most at two thirds of its clear speed.
double swing(const PriorMoments& moments, double speed_kmh) {
  const double x = std::clamp(speed_kmh / moments.clear_kmh / kModel.bands.clear_from, 0.0, 1.0);
  return moments.least_swing + x * x * (1 - x);
}

/// One that is given a single segment holds that everywhere.
class TimelessProfile final : public Profile {
 public:
  explicit TimelessProfile(std::vector<PriorMoments> segments) : segments_(std::move(segments)) {}
  PriorMoments at(SegmentIndex s, double) const override {
    return segments_[segments_.size() == 1 ? 0 : s];
  }

 private:
  std::vector<PriorMoments> segments_;
};

class HistoryProfile final : public Profile {
 public:
  HistoryProfile(const History& history, std::span<const double> free_flow_kmh, ClockStart start,
                 std::optional<double> mean_kmh, double nugget_sd_kmh)
      : width_(history.segments.size() + 1),
        start_(start),
        mean_kmh_(mean_kmh),
        nugget_sd_kmh_(nugget_sd_kmh) {
    const std::size_t recorded = history.segments.size();
    for (const double free_flow : free_flow_kmh)
      sources_.push_back({recorded, free_flow, free_flow});
    for (std::size_t j = 0; j < recorded; ++j)
      sources_[history.segments[j]] = {j, 1, history.free_flow_kmh[j]};
    cells_.reserve(kSlots * width_);
    for (std::size_t slot = 0; slot < kSlots; ++slot) {
      for (std::size_t entry = slot * recorded; entry < (slot + 1) * recorded; ++entry) {
        cells_.push_back({history.mean_kmh[entry], history.scale[entry]});
      }
      cells_.push_back(unrecorded({&cells_[slot * width_], recorded}, history, free_flow_kmh));
    }
  }

  PriorMoments at(SegmentIndex s, double time_s) const override {
    const SlotBlend slot(start_.seconds + time_s, start_.dated);
    const Source source = sources_[s];
    const Cell a = cells_[slot.before * width_ + source.column];
    const Cell b = cells_[slot.after * width_ + source.column];
    return moments(
        mean_kmh_.value_or(source.gain * (a.mean + slot.share_after * (b.mean - a.mean))),
        source.gain * (a.scale + slot.share_after * (b.scale - a.scale)), nugget_sd_kmh_,
        mean_kmh_ ? 0 : source.clear_kmh);
  }

 private:
  struct Cell {
    float mean = 0;
    float scale = 0;
  };
  struct Source {
    std::size_t column = 0;
    double gain = 1;
    double clear_kmh = 0;
  };

  /// For each km/h of free flow. Such a segment is uncertain by as much as recorded ones vary, and
  /// by as much again as they differ from each other.
  static Cell unrecorded(std::span<const Cell> cells, const History& history,
                         std::span<const double> free_flow_kmh) {
    double shares = 0;
    double squares = 0;
    double variances = 0;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      const double free_flow = free_flow_kmh[history.segments[j]];
      shares += cells[j].mean / free_flow / cells.size();
      squares += std::pow(cells[j].mean / free_flow, 2) / cells.size();
      variances += std::pow(cells[j].scale * history.sd_kmh / free_flow, 2) / cells.size();
    }
    const double between =
        std::max(squares - shares * shares, std::pow(kModel.unrecorded.least_difference, 2));
    return {static_cast<float>(shares),
            static_cast<float>(std::sqrt(variances + between) / history.sd_kmh)};
  }

  std::size_t width_;
  ClockStart start_;
  std::optional<double> mean_kmh_;
  double nugget_sd_kmh_;
  std::vector<Source> sources_;
  /// Slot after slot: each recorded segment, then all the others.
  std::vector<Cell> cells_;
};

}  // namespace

double variance_inflation(const PriorMoments& moments, double speed_kmh) {
  if (moments.clear_kmh == 0) return 1;
  return swing(moments, speed_kmh) / swing(moments, moments.mean_kmh);
}

std::optional<std::vector<double>> known_free_flow_kmh(const Network& network,
                                                       const History* history) {
  std::vector<double> speeds(network.size(), 0);
  for (std::size_t j = 0; history != nullptr && j < history->segments.size(); ++j) {
    speeds[history->segments[j]] = history->free_flow_kmh[j];
  }
  std::vector<double> known;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const double limit = network.segment(s).speed_limit_kmh.value_or(0);
    if (limit > 0) speeds[s] = limit;
    if (speeds[s] > 0) known.push_back(speeds[s]);
  }
  if (known.empty()) return std::nullopt;
  std::replace(speeds.begin(), speeds.end(), 0.0, median(known));
  return speeds;
}

double guess_free_flow_kmh(const Network& network) {
  const double openness = std::clamp((typical_spacing_m(network) - kModel.guess.town_link_m) /
                                         (kModel.guess.motorway_link_m - kModel.guess.town_link_m),
                                     0.0, 1.0);
  return std::lerp(kModel.guess.town_kmh, kModel.guess.motorway_kmh, openness);
}

Parameters derive_parameters(const Network& network, std::span<const double> free_flow_kmh) {
  const double free_flow = median({free_flow_kmh.begin(), free_flow_kmh.end()});
  const double length_scale_m = kModel.guess.length_scale_links * typical_spacing_m(network);
  // The nugget comes from traffic lights, so it is no larger on roads faster than a street.
  return {.signal_sd_kmh = kModel.guess.signal_share * free_flow,
          .local_sd_kmh = kModel.guess.local_share * free_flow,
          .nugget_sd_kmh = kModel.guess.nugget_share * std::min(free_flow, kModel.guess.town_kmh),
          .length_scale_m = length_scale_m,
          .time_scale_s = kModel.guess.time_scale_s};
}

std::shared_ptr<const Profile> constant_profile(double mean_kmh, double nugget_sd_kmh) {
  return timeless_profile({moments(mean_kmh, 1, nugget_sd_kmh, 0)});
}

std::shared_ptr<const Profile> free_flow_profile(std::span<const double> free_flow_kmh,
                                                 double share, double nugget_sd_kmh,
                                                 std::span<const Approach> approaches) {
  const double reference = median({free_flow_kmh.begin(), free_flow_kmh.end()});
  double mean_share = 0;
  for (const Approach& approach : approaches)
    mean_share += approach.speed_share / static_cast<double>(approaches.size());
  // Where single vehicles differ much, so do roads, and so do minutes.
  const auto spread = [](const Approach& approach) {
    return std::lerp(
        kModel.junctions.calm_share, 1.0,
        std::min(1.0, std::sqrt(approach.crossing_variance) / kModel.junctions.restless_from));
  };
  double mean_spread = 0;
  for (const Approach& approach : approaches)
    mean_spread += spread(approach) / static_cast<double>(approaches.size());
  std::vector<PriorMoments> segments;
  for (std::size_t s = 0; s < free_flow_kmh.size(); ++s) {
    const double free_flow = free_flow_kmh[s];
    PriorMoments& made = segments.emplace_back(moments(
        share * free_flow,
        free_flow / reference * (approaches.empty() ? 1 : spread(approaches[s]) / mean_spread),
        nugget_sd_kmh, free_flow));
    if (approaches.empty()) continue;
    made.mean_kmh = std::min(made.mean_kmh * approaches[s].speed_share / mean_share,
                             std::max(share, kModel.junctions.clear_share) * free_flow);
  }
  return std::make_shared<TimelessProfile>(std::move(segments));
}

std::shared_ptr<const Profile> history_profile(const History& history,
                                               std::span<const double> free_flow_kmh,
                                               ClockStart start, std::optional<double> mean_kmh,
                                               double nugget_sd_kmh) {
  return std::make_shared<HistoryProfile>(history, free_flow_kmh, start, mean_kmh, nugget_sd_kmh);
}

std::shared_ptr<const Profile> timeless_profile(std::vector<PriorMoments> segments) {
  return std::make_shared<TimelessProfile>(std::move(segments));
}

std::shared_ptr<const Profile> frozen_profile(const Profile& profile, std::size_t segments) {
  std::vector<PriorMoments> held(segments);
  for (SegmentIndex s = 0; s < segments; ++s) {
    held[s] = profile.at(s, 0);
    held[s].clear_kmh = 0;
  }
  return std::make_shared<TimelessProfile>(std::move(held));
}

}  // namespace roadsense
