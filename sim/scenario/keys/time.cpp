#include <fmt/format.h>

#include <cmath>

#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/limits.hpp"

namespace roadsense::keys {
namespace {

Binding start(TimeOptions& o) {
  Binding binding = moment(o.start).then([&o](const Entry& entry) {
    o.start_is_time_of_day =
        o.start && !o.start->dated && entry.text().find(':') != std::string::npos;
  });
  if (o.start && o.start_is_time_of_day) {
    binding.write = [s = o.start->seconds](Output&) {
      return Value::scalar(fmt::format("{:02}:{:02}:{:02}", std::floor(s / 3600),
                                       std::fmod(std::floor(s / 60), 60), std::fmod(s, 60)));
    };
  }
  return binding;
}

}  // namespace

Binding timing(TimeOptions& o) {
  const Keys rows{
      {"start", start(o), "When it starts."},
      {"duration", quantity(o.duration_s, kDuration), "How long it lasts."},
      {"observations", count(o.observations, 1, limit::kAgents * limit::kSteps),
       "Stop after this many observations."},
      {"step", quantity(o.step_s, kDuration), "The time between steps."},
      {"warmup", quantity(o.warmup_s, kOffset), "The time at the start that is not scored."},
  };
  return block(rows).then([&o](const Entry& entry) {
    o.origin = entry.value().origin;
    if (o.duration_s) check_step_count(*o.duration_s, o);
  });
}

}  // namespace roadsense::keys
