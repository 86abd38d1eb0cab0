#pragma once

#include "core/base/warn.hpp"
#include "sim/setup/setup.hpp"

// When a run starts and how long it lasts. `recorded` is null for generated traffic.
namespace roadsense {

/// `time.start` on the recording's clock, or else on the calendar. It is not checked against the
/// recording's ends, since a prediction may lie beyond them.
Instant resolve_start(const TimeOptions& time, const SpeedTable* recorded);

/// Where `time.start` has no date, it counts from the first record, if that is on a clock.
void date_by_records(TimeOptions& time, ProbeClock clock, double first_s);

/// The time that a record made at `start` would have. Plain seconds count from the start.
double start_on_clock(ProbeClock clock, double first_s, const Setup& setup);
double start_on_clock_of(const ProbeLog& log, const Setup& setup);

/// Likewise, and refuses or warns of a log whose clock does not fit the traffic file's.
double checked_start_on_clock_of(const ProbeLog& log, const Setup& setup, const Warn& warn);

/// Refuses a run that leaves the recording, that it has no speed for, or that has too many steps.
double resolve_duration(const Scenario& scenario, const SpeedTable* recorded, Instant start,
                        const Warn& warn);

}  // namespace roadsense
