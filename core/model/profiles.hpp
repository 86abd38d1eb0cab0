#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/model/history/history.hpp"
#include "core/model/parameters.hpp"
#include "core/model/prior.hpp"
#include "core/model/tuning.hpp"

// In every profile, the nugget has the variance nugget_sd^2 * scale.
namespace roadsense {

/// Each segment's speed limit, or else a high quantile of its history, or else the median of the
/// others'. Empty if no segment has either. `history` may be null.
std::optional<std::vector<double>> known_free_flow_kmh(const Network& network,
                                                       const History* history);

/// From the spacing of junctions alone: that of a town's street up to that of a motorway.
double guess_free_flow_kmh(const Network& network);

/// From the network alone. The noise is left at 0.
Parameters derive_parameters(const Network& network, std::span<const double> free_flow_kmh);

std::shared_ptr<const Profile> constant_profile(double mean_kmh, double nugget_sd_kmh);

/// The mean is a share of free flow, and the scale is free flow over that of a typical segment.
/// With `approaches`, that share is the average, and roads that end at signals are slower and have
/// a larger scale.
std::shared_ptr<const Profile> free_flow_profile(std::span<const double> free_flow_kmh,
                                                 double share, double nugget_sd_kmh,
                                                 std::span<const Approach> approaches = {});

/// Where a profile's time 0 stands on the clock.
struct ClockStart {
  double seconds = 0;
  bool dated = false;
};

/// A segment without records runs at the share of its free flow at which those with records do.
/// `mean_kmh` replaces every mean.
std::shared_ptr<const Profile> history_profile(const History& history,
                                               std::span<const double> free_flow_kmh,
                                               ClockStart start, std::optional<double> mean_kmh,
                                               double nugget_sd_kmh);

std::shared_ptr<const Profile> timeless_profile(std::vector<PriorMoments> segments);

/// Holds the first `segments` segments of `profile` as they are at time 0. Frozen traffic has no
/// variance inflation.
std::shared_ptr<const Profile> frozen_profile(const Profile& profile, std::size_t segments);

}  // namespace roadsense
