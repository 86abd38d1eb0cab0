#pragma once

#include "sim/scenario/entry.hpp"

// A reader for each block of a scenario.
namespace roadsense::block {

NetworkOptions network(const Entry& entry);
TrafficOptions traffic(const Entry& entry);
TableOptions probes(const Entry& entry);
ModelOptions model(const Entry& entry);

TimeOptions time(const Entry& entry);
PolicyChoice policy(const Entry& entry, const Registry& registry);
std::vector<FleetGroup> fleet(const Entry& entry, const Registry& registry);
RadioOptions radio(const Entry& entry);
std::vector<Event> events(const Entry& entry, const Registry& registry);
CompareOptions compare(const Entry& entry, const std::filesystem::path& folder);

}  // namespace roadsense::block
