#pragma once

#include "core/base/warn.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/scenario/scenario.hpp"

namespace roadsense {

/// The segment of that id, or else all of the street of that name, or else those of the
/// OpenStreetMap way of that number. Throws an InputError if there are none.
std::vector<SegmentIndex> roads_named(const SegmentName& name, const RoadMap& map);

/// Says what each closure and incident matched, unless it is one segment by its id, and that a
/// recording does not react to them.
void tell_of_road_events(const Scenario& scenario, const RoadMap& map, const Warn& warn);

}  // namespace roadsense
