#pragma once

#include "sim/scenario/binding.hpp"

// Each key of a scenario is one row in a table of this folder: its name, the member that holds it
// with its rule, and its help. Reading, writing, the list of files and the JSON schema follow.
namespace roadsense::keys {

Binding scenario(Scenario& o, const Registry& registry);

Binding network(NetworkOptions& o);
Binding traffic(TrafficOptions& o);
Binding timing(TimeOptions& o);
Binding fleet(std::vector<FleetGroup>& groups, const Registry& registry);
Binding model(ModelOptions& o, std::span<const Registry::KernelEntry> kernels);
Binding policy(PolicyChoice& o, const Registry& registry);
Binding task(TaskOptions& o);
Binding radio(RadioOptions& o);
Binding timed_event(Event& o, const Registry& registry);
Binding compare(CompareOptions& o);

/// Rows that several blocks share.
Keys position(PositionNames& o);
Keys table(TableOptions& o);
Keys probes(TableOptions& o);
Keys speed_file(SpeedFile& o);

}  // namespace roadsense::keys
