#pragma once

#include <optional>
#include <string_view>

#include "sim/io/network/road_tags.hpp"

// Where OpenStreetMap's tags let an ordinary car go. The most particular tag decides.
namespace roadsense {

/// `side` is empty, `:forward` or `:backward`. The result is empty if no tag says.
std::optional<bool> cars_have_access(const Tags& tags, std::string_view side = "");

/// Of the tags for `key` by mode, as `oneway:motor_vehicle`, the one for cars; or else `key`.
std::string_view value_for_cars(const Tags& tags, const char* key);

/// For a node's tags.
bool is_barrier_to_cars(const Tags& tags);

/// Whether the tags give buses a way, or a lane against the cars' direction, of their own.
bool buses_have_access(const Tags& tags);
bool has_bus_contraflow(const Tags& tags);

}  // namespace roadsense
