#pragma once

#include "core/road/speeds.hpp"
#include "sim/scenario/model_file.hpp"

namespace roadsense {

// Keeps what a model has learned from apart from what it is scored on. `traffic` is the scenario's
// recording, or null, and `start` is on its clock.

/// When, on its own clock, a history may begin to hold the scored period; infinity if it never
/// does.
double history_ends_s(const SpeedTable& history, const SpeedTable* traffic, Instant start);

/// Of the speeds from one moment to another, which are on the clock of `source` if there is one.
DataSpan span_of(Instant from, double until_s, const SpeedTable* source);

/// Throws an InputError at `file` if the span overlaps the period from `start` to `end_s`.
void refuse_overlap(const DataSpan& span, const std::filesystem::path& file,
                    const SpeedTable* traffic, Instant start, double end_s);

}  // namespace roadsense
