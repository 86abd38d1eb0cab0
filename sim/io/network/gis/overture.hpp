#pragma once

#include <string_view>

#include "sim/io/network/road_tags.hpp"

namespace roadsense {

/// The properties of Overture's segments that are JSON themselves, and are kept as its text.
bool is_overture_json(std::string_view key);

/// Turns the properties of one of Overture's segments into OpenStreetMap's tags, and leaves those
/// of any other feature alone.
void translate_overture(TagMap& properties);

}  // namespace roadsense
