#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <roadsense/policy.hpp>
#include <roadsense/registry.hpp>
#include <utility>

namespace roadsense {

inline constexpr const char* kTaxiPolicy = "taxi";

/// Draws the first and the last segment of a trip that somebody wants to make. It gives none where
/// there is no demand.
using Fares = std::function<std::optional<std::pair<SegmentIndex, SegmentIndex>>(Random&)>;

/// Where there are no `fares`, a trip joins any two roads.
std::unique_ptr<Policy> make_taxi(const Settings& settings, Fares fares);

}  // namespace roadsense
