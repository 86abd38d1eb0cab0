#pragma once

#include <functional>
#include <vector>

#include "core/planning/placement/coverage.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {

/// What money buys in one group of the fleet, as trial runs have shown it.
struct Offer {
  /// What there is to choose: how many, the routes to equip, or the sites.
  enum class Kind { count, routes, sites };

  struct Bus {
    /// Places in the timetable.
    std::vector<std::uint32_t> routes;
    double price = 0;
    std::vector<ReadingRate> readings;
  };

  std::size_t group = 0;
  Kind kind = Kind::count;
  /// These three are not for routes. A price that varies from run to run has a margin in it.
  double price = 0;
  std::size_t most = 0;
  /// Of one agent. For sites, each is that of a detector on its segment.
  std::vector<ReadingRate> readings;

  /// Those that may be equipped.
  std::vector<std::uint32_t> routes;
  std::vector<Bus> buses;
};

struct Offers {
  std::vector<Offer> groups;
  /// Of the groups that have no price, and so are in every mix.
  std::vector<ReadingRate> owned;
};

/// The trials are on seeds this far beyond the scenario's, which no check reaches.
inline constexpr std::uint64_t kTrialSeedOffset = 1'000'000'000;

bool has_price(const FleetGroup& group);

/// `group` with so many agents. `resolved` is that group in the set-up.
FleetGroup resized(FleetGroup group, const FleetGroup& resolved, std::size_t agents);

/// Runs each group on its own, at about the size that `spend` buys. `setup` is that of `scenario`.
Offers try_groups(const Scenario& scenario, const Setup& setup, double spend, SetupCache& setups,
                  const Registry& registry,
                  const std::function<void(std::size_t done, std::size_t total)>& progress);

}  // namespace roadsense
