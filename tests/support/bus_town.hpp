#pragma once

#include <map>
#include <string>

#include "tests/support/paths.hpp"

namespace roadsense::test {

/// A feed's files by name.
using FeedFiles = std::map<std::string, std::string>;

/// Three streets, South, Middle and North, run east for eight blocks of some 160 m, with a cross
/// street at each block.
std::string bus_town_osm();

/// On the weekdays of March 2024, but for Tuesday the 5th. Route `s`, named 1, goes east along
/// South Street at 07:00 and 07:20 and back at 07:10, with no shape and a time at its ends only.
/// Route `n`, named 2, goes east along North Street every five minutes from 07:00 to 07:30. There
/// is a tram too.
FeedFiles bus_town_feed();

/// Writes town.osm and the folder `feed`, and returns that.
std::filesystem::path write_bus_town(const Scratch& folder,
                                     const FeedFiles& feed = bus_town_feed());

}  // namespace roadsense::test
