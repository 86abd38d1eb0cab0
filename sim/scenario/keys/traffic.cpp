#include <array>
#include <memory>

#include "sim/scenario/keys/blocks.hpp"

namespace roadsense::keys {

namespace {

constexpr std::array<std::string_view, 2> kTrafficModels{"vehicles", "field"};
constexpr std::array<std::string_view, 2> kProfiles{"flat", "daily"};

Binding profile(TrafficOptions& o) {
  const auto factor = [](double& value) { return quantity(value, {Dimension::none, 0, 1000}); };
  return either(is_list, list(o.profile, factor),
                choice(o.daily_profile, kProfiles).written_if(o.daily_profile));
}

void check_sumo_keys(const TrafficOptions& o, const Entry& entry) {
  if (o.sumo.empty()) {
    if (!o.sumo_args.empty() || o.made_up)
      throw entry.error("'sumo_args' and 'made_up' go with 'sumo'");
  } else if (!o.demand.empty() || o.daily_profile || !o.profile.empty() ||
             o.incident_rate.value_or(0) > 0 || o.model == TrafficModel::field) {
    throw entry.error(
        "SUMO's configuration makes the traffic, so 'sumo' takes no 'demand', 'profile', "
        "'incident_rate' or other 'model'");
  }
}

}  // namespace

Binding traffic(TrafficOptions& o) {
  // The file's keys stand in this block, and go here until it is known that there is a file.
  const auto source = std::make_shared<SpeedFile>();
  Keys file = speed_file(o.recorded ? *o.recorded : *source);
  for (Key& key : file) key.binding = key.binding.written_if(o.recorded.has_value());

  const auto simulated = [source, is_simulated = !o.recorded](const Binding& binding) {
    return binding
        .then([source](const Entry& entry) {
          if (!source->file.empty())
            throw entry.error("applies to simulated traffic only, and there is a 'file'");
        })
        .written_if(is_simulated);
  };
  const Keys rows{
      {"model", simulated(choice(o.model, kTrafficModels)),
       "Single vehicles on trips, or a formula."},
      {"demand", simulated(path(o.demand)),
       "A table of trips or a matrix. Left out, it is made from the map."},
      {"sumo", simulated(path(o.sumo)), "A .sumocfg, which SUMO runs beside the fleet."},
      {"sumo_args", list(o.sumo_args, &literal), "Further arguments for SUMO."},
      {"made_up", flag(o.made_up).written_if(o.made_up), "Label SUMO's demand as made up."},
      {"scale", simulated(quantity(o.scale, {Dimension::none, 0, 1000})).written_if(o.scale != 1),
       "Multiplies the demand."},
      {"profile", simulated(profile(o)),
       "How a matrix changes: daily, or a factor for each hour of the run."},
      {"guided", simulated(quantity(o.guided, kShare)).written_if(o.guided > 0),
       "The share of the drivers who route on the fleet's map."},
      {"incident_rate", simulated(quantity(o.incident_rate, {Dimension::none, 0, 1000})),
       "Random incidents an hour on a thousand segments."},
      {"averaging", quantity(o.averaging_s, {Dimension::time, 1, 6 * 3600}),
       "The period of the mean speed that is scored."},
      {"freeze", flag(o.freeze), "Hold the field as it is at time.start."},
      {"covered_only", flag(o.covered_only), "Keep agents to the segments that the file covers."},
  };
  return block(joined(file, rows), "file").then([&o, source](const Entry& entry) {
    o.origin = entry.value().origin;
    check_sumo_keys(o, entry);
    if (!source->file.empty()) {
      o.recorded = *source;
    } else if (*source != SpeedFile{}) {
      throw entry.error("says how to read a file, but has no 'file'");
    }
  });
}

}  // namespace roadsense::keys
