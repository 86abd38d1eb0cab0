#pragma once

#include "sim/scenario/value.hpp"

namespace roadsense {

/// Replaces the value at a dotted key, making the blocks on its way. In a list, a part of the key
/// is an item's number from 0 or its `name`.
void apply_override(Value& scenario, const Override& change);

/// Spells out short forms throughout: `policy: random` becomes `policy: {name: random}`.
void expand_short_forms(Value& scenario);

}  // namespace roadsense
