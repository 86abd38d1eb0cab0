#include "sim/study/report/run_findings.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "core/base/quantile.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

class Figures {
 public:
  explicit Figures(const RunSummary& summary) : figures_(summary.figures) {}
  double operator[](std::string_view name) const { return figure(figures_, name); }
  bool has(std::string_view name) const { return !std::isnan((*this)[name]); }

 private:
  std::span<const Figure> figures_;
};

/// Such as `9% less than`.
std::string against(double value, double reference) {
  const double change = value / reference - 1;
  if (std::abs(value - reference) < std::max(0.005 * reference, 0.005)) return "no better than";
  if (reference < 0.05) return "more than";
  return fmt::format("{} {} than", percent(std::abs(change)), change < 0 ? "less" : "more");
}

std::string accuracy(const Figures& f, const FleetWords& words) {
  if (!f.has("agent_rmse")) return "";
  std::string text =
      fmt::format("{} is off by {:.1f} km/h", capitalised(words.map), f["agent_rmse"]);
  if (words.is_one_map) {
    text += fmt::format(", and every {} holds it.", words.member);
  } else {
    text += fmt::format(
        ", and the worst-informed {}'s by {:.1f}. The best of all their maps, which none holds, is "
        "off by {:.1f}.",
        words.member, f["worst_agent_rmse"], f["rmse"]);
  }
  if (f.has("station_rmse")) {
    text += fmt::format(" The base stations' map is off by {:.1f} km/h.", f["station_rmse"]);
  }
  return text;
}

std::vector<Finding> what_groups_add(const Scenario& scenario, const RunSummary& summary) {
  std::vector<Finding> findings;
  for (std::size_t g = 0; g < summary.groups.size() && summary.groups.size() > 1; ++g) {
    const GroupOutcome& group = summary.groups[g];
    std::vector<double> sizes(summary.groups.size());
    sizes[g] = group.agents;
    findings.push_back(
        {capitalised(group_label(scenario, g)),
         fmt::format("{} made {} on {}, of which no other group measured {}.{}",
                     capitalised(fleet_text(scenario, sizes)), many(group.readings, "reading"),
                     many(group.segments, "segment"), grouped(group.sole_segments),
                     std::isnan(group.cost) ? "" : " The group costs " + money(group.cost) + '.')});
  }
  return findings;
}

std::string blind_spots(const Setup& setup, const RunSummary& summary) {
  const Figures f(summary);
  std::vector<double> ages_s;
  double unmeasured_m = 0;
  for (SegmentIndex s = 0; s < setup.map->network.size(); ++s) {
    if (summary.segments.readings[s] > 0) {
      ages_s.push_back(summary.segments.mean_age_s[s]);
    } else {
      unmeasured_m += setup.map->network.segment(s).length_m;
    }
  }
  if (ages_s.empty()) return "No road was measured at all.";
  const std::string age = duration_text(median(ages_s));
  if (f["unmeasured_segments"] == 0) {
    return "Every road was measured. The last reading of one was typically " + age + " old.";
  }
  return fmt::format(
      "{} of {} road segments ({}) went unmeasured, so their speeds are inferred. On the others, "
      "the last reading was typically {} old.",
      grouped(f["unmeasured_segments"]), grouped(f["segments"]), length_text(unmeasured_m), age);
}

std::string jams(const Figures& f, const FleetWords& words) {
  if (!f.has("agent_rmse")) return "";
  if (f["jams"] == 0) return "No road became congested.";
  const double found = f["jams"] - f["agent_jams_missed"];
  std::string missed = fmt::format("{} missed {} of {}.", capitalised(words.map),
                                   grouped(f["agent_jams_missed"]), many(f["jams"], "jam"));
  if (found == 0) return missed;
  return fmt::format("{} It showed the other {} on average {} after they began.", missed,
                     grouped(found), duration_text(f["agent_jam_found_delay"]));
}

std::string incidents(const RunSummary& summary, const FleetWords& words) {
  const Figures f(summary);
  if (f["incidents"] == 0) return "";
  const double seen = f["incidents"] - f["incidents_missed"];
  std::string text =
      fmt::format("The fleet saw {} of {}", grouped(seen), many(f["incidents"], "incident"));
  if (seen == 0) return text + '.';
  text += fmt::format(", on average {} after the start.", duration_text(f["incident_delay"]));
  const auto add_spread = [&](const std::string& who, double IncidentOutcome::*knew_s) {
    std::vector<double> lags_s;
    for (const IncidentOutcome& incident : summary.incidents) {
      if (!std::isnan(incident.*knew_s)) lags_s.push_back(incident.*knew_s - incident.seen_s);
    }
    text += fmt::format(" {} learned of {} of those", who, grouped(lags_s.size()));
    if (lags_s.empty()) {
      text += '.';
    } else {
      const double lag_s = median(lags_s);
      text +=
          lag_s == 0 ? ", typically at once." : ", typically " + duration_text(lag_s) + " later.";
    }
  };
  add_spread("Most " + plural(words.member), &IncidentOutcome::most_agents_knew_s);
  if (f.has("station_rmse")) add_spread("The stations", &IncidentOutcome::stations_knew_s);
  return text;
}

std::string travel_times(const RunSummary& summary, const FleetWords& words) {
  const Figures f(summary);
  if (!f.has("travel_time_error")) return "";
  const double bias = f["travel_time_bias"];
  std::string text = fmt::format(
      "On {} of {} on average, travel times by {} are off by {} ({} with no fleet), and {}.",
      summary.routes.empty() ? "sample trips" : "the listed routes",
      duration_text(f["travel_time"]), words.map, percent(f["travel_time_error"]),
      percent(f["prior_travel_time_error"]),
      std::abs(bias) < 0.005 ? "lean to neither side"
                             : fmt::format("are {} too {} overall", percent(std::abs(bias)),
                                           bias < 0 ? "short" : "long"));
  if (!f.has("routing_loss")) return text;
  return text + fmt::format(
                    " Choosing routes by that map takes {} longer than with perfect knowledge ({} "
                    "with no fleet).",
                    percent(f["routing_loss"]), percent(f["prior_routing_loss"]));
}

std::string trust(const Figures& f, const FleetWords& words) {
  if (!f.has("agent_coverage95")) return "";
  const double coverage = f["agent_coverage95"];
  return fmt::format(
      "Where {} gives a 95% range, the true speed is inside it {:.0f}% of "
      "the time: {}.",
      words.map, 100 * coverage,
      coverage < 0.925   ? "the map is surer than it should be"
      : coverage > 0.975 ? "the map is more cautious than it need be"
                         : "its ranges can be trusted");
}

std::string effort(const Figures& f) {
  return fmt::format("The fleet drove {}, made {} and sent {:.3g} MB by radio.{}",
                     length_text(1000 * f["distance_km"]), many(f["observations"], "reading"),
                     f["bytes_sent"] / 1e6,
                     f.has("cost") ? " It costs " + money(f["cost"]) + '.' : "");
}

}  // namespace

std::string run_answer(const RunSummary& summary, const FleetWords& words) {
  const Figures f(summary);
  if (!f.has("agent_rmse")) {
    return "No map could be scored: after the warm-up, there was no true speed or no sensor on the "
           "road.";
  }
  const std::string present =
      f["mean_agents"] == f["agents"]
          ? ""
          : fmt::format(", of which {:.1f} are on the road on average", f["mean_agents"]);
  const std::string text = fmt::format(
      "With {}{}, {} of the speeds is typically off by {:.1f} km/h. That error is {} the {:.1f} "
      "km/h of ",
      words.fleet, present, words.map, f["agent_rmse"], against(f["agent_rmse"], f["prior_rmse"]),
      f["prior_rmse"]);
  if (!summary.prior_is_a_guess) return text + "going by the usual speeds alone.";
  return text + fmt::format(
                    "a guess made with no history. A history that gave each road's own mean speed "
                    "would be off by {:.1f} km/h.",
                    f["road_mean_rmse"]);
}

std::vector<KeyFigure> run_key_figures(const RunSummary& summary, const FleetWords& words) {
  const Figures f(summary);
  std::vector<KeyFigure> figures;
  if (f.has("agent_rmse")) {
    figures.push_back({fmt::format("{:.1f}", f["agent_rmse"]), "km/h", "error of " + words.map});
  }
  const auto add_share = [&](double share, const std::string& meaning) {
    if (std::isfinite(share)) figures.push_back({percent(share), "", meaning});
  };
  add_share(1 - f["unmeasured_segments"] / f["segments"], "of the roads were measured");
  add_share(1 - f["agent_jams_missed"] / f["jams"], "of the jams showed on " + words.map);
  add_share(f["travel_time_error"], "error of a travel time");
  return figures;
}

std::vector<Finding> run_findings(const Setup& setup, const RunSummary& summary,
                                  const FleetWords& words) {
  const Figures f(summary);
  std::vector<Finding> findings{{"Accuracy", accuracy(f, words)},

                                {"Worth", guidance_text(setup.scenario.traffic, summary.figures)},
                                {"Blind spots", blind_spots(setup, summary)},
                                {"Jams", jams(f, words)},
                                {"Incidents", incidents(summary, words)},
                                {"Travel times", travel_times(summary, words)},
                                {"Trust", trust(f, words)},
                                {"Effort", effort(f)},
                                {"Sample", sampling_note(summary.figures)}};
  const std::vector<Finding> groups = what_groups_add(setup.scenario, summary);
  findings.insert(findings.begin() + 1, groups.begin(), groups.end());
  std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
  return findings;
}

std::string guidance_text(const TrafficOptions& traffic, std::span<const Figure> figures) {
  const double saved_h = figure(figures, "hours_saved");
  if (std::isnan(saved_h)) return "";
  const auto effect = [](double hours) {
    return fmt::format("{} {} h", hours < 0 ? "loses" : "saves", fixed(std::abs(hours), 1));
  };
  return fmt::format(
      "Guiding {} of the drivers on the fleet's map {} of the {} h that all would drive unguided. "
      "A perfect map {}, and one with no measurements {}.",
      percent(traffic.guided), effect(saved_h), grouped(figure(figures, "driving_hours") + saved_h),
      effect(figure(figures, "perfect_hours_saved")), effect(figure(figures, "prior_hours_saved")));
}

std::string sampling_note(std::span<const Figure> figures) {
  std::vector<std::string> parts;
  for (const auto& [noun, name] :
       {std::pair("agents", "agents"), std::pair("segments", "segments")}) {
    const double sampled = figure(figures, std::string("sampled_") + name);
    const double all = figure(figures, name);
    if (sampled > 0 && sampled < all) {
      parts.push_back(fmt::format("{} of the {} {}", grouped(sampled), grouped(all), noun));
    }
  }
  if (parts.empty()) return "";
  return fmt::format("Agents' own maps are scored on a sample: {} at a time.",
                     fmt::join(parts, " and "));
}

}  // namespace roadsense
