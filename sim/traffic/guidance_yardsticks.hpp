#pragma once

#include <functional>
#include <memory>

#include "core/model/prior.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// Traffic that knows what its guidance saves. Three more copies of its day run beside it and meet
/// the same events: one unguided, one guided on its own true speeds, and one on the usual speeds.
/// `make` gives the same day each time, on any thread. The prior must outlive the result.
std::unique_ptr<TrafficSource> with_guidance_yardsticks(
    const std::function<std::unique_ptr<TrafficSource>()>& make, const Prior& prior);

}  // namespace roadsense
