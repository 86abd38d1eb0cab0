#pragma once

#include "sim/scenario/value.hpp"

namespace roadsense {

/// Rewrites a scenario of an earlier format, so that it means in the present one what it did.
void migrate_scenario(Value& scenario);

}  // namespace roadsense
