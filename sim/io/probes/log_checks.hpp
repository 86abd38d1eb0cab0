#pragma once

#include "sim/io/probes/formats/probe_formats.hpp"

namespace roadsense {

/// Refuses a log whose positions show that it was misread, and warns where its unit is in doubt.
/// Faults carry the cause alone.
void check_probe_log(const ProbeLog& log, const ProbeFile& file, const RoadMap& map,
                     const Warn& warn);

}  // namespace roadsense
