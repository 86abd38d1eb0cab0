#pragma once

#include "sim/io/basemap/basemap.hpp"
#include "sim/io/network/options.hpp"

namespace roadsense {

/// A river with its bridges, parks and quarters, in the room that the generated city's roads leave.
Basemap generate_landscape(const GeneratedCity& options);

}  // namespace roadsense
