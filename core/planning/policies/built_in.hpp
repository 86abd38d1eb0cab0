#pragma once

#include <roadsense/registry.hpp>

// Each file of built-in policies shows only how to register them.
namespace roadsense::planning {

void add_walk_planners(Registry& registry);
void add_max_entropy(Registry& registry);
void add_tour(Registry& registry);
void add_local_rules(Registry& registry);
void add_taxi(Registry& registry);

}  // namespace roadsense::planning
