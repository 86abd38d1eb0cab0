#include "sim/study/report/study_report.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <set>
#include <utility>

#include "sim/io/basemap/read_basemap.hpp"
#include "sim/setup/vehicle_setup.hpp"
#include "sim/study/report/charts.hpp"
#include "sim/study/report/fleet_words.hpp"
#include "sim/study/report/study_answers.hpp"
#include "sim/study/report/tables.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostMappedRuns = 12;

/// The first run of each variant's largest fleet, in the order of the ranking.
std::vector<std::size_t> runs_to_map(const Study& study, const Ranking& ranking) {
  std::set<std::size_t> variants;
  std::vector<std::size_t> runs;
  for (auto group = ranking.groups.rbegin(); group != ranking.groups.rend(); ++group) {
    for (const Placing& placing : group->placings) {
      const std::size_t run = study.plan.run({placing.combination});
      const std::size_t variant = study.plan.combinations[placing.combination].variant;
      if (!study.records[run].maps.mean_kmh.empty() && variants.insert(variant).second) {
        runs.push_back(run);
      }
    }
  }
  return runs;
}

void add_film(RoadFigure& figure, const Plan& plan, std::size_t run, const MapFilm& film) {
  const auto add = [&](const char* title, const std::vector<int>& percentages) {
    Layer layer = congestion_layer(title, {}, {});
    for (const int value : percentages) layer.values.push_back(value < 0 ? NAN : 1.0 * value);
    figure.add(layer, "% of free flow");
  };
  figure.begin_reel(plan.combinations[plan.place(run).combination].name,
                    sensor_groups(plan.scenario(run)));
  for (const MapFilm::Frame& frame : film.frames) {
    FrameMarks marks{{}, frame.closed, frame.incidents};
    for (std::size_t i = 2; i < frame.sensors.size(); i += 3)
      marks.sensors.push_back({{1.0 * frame.sensors[i - 2], 1.0 * frame.sensors[i - 1]},
                               static_cast<std::size_t>(frame.sensors[i])});
    figure.add_frame(frame.clock, marks);
    add("The best two maps", frame.mapped);
    add("Their true speeds", frame.truth);
  }
}

void add_maps(Page& page, const Study& study, std::vector<std::size_t> runs, const RoadMap& map,
              const std::shared_ptr<const Basemap>& basemap) {
  const NetworkOptions source = study.plan.scenario(runs.front()).network;
  RoadFigure figure(map.network, basemap);
  const std::size_t entries = runs.size();
  std::erase_if(runs, [&](std::size_t run) {
    return study.plan.scenario(run).network != source ||
           study.records[run].maps.mean_kmh.size() != map.network.size();
  });
  runs.resize(std::min({runs.size(), kMostMappedRuns, figure.most_frames()}));
  if (runs.empty()) return;

  const auto add_layer = [&](Layer layer, const char* unit, std::vector<double> RunMaps::*values) {
    layer.high = 0;
    for (const std::size_t run : runs) {
      layer.high = std::max(layer.high, top_for_most(study.records[run].maps.*values));
    }
    for (const std::size_t run : runs) {
      layer.values = study.records[run].maps.*values;
      figure.add(layer, unit);
    }
  };
  const auto film_of = [&](std::size_t place) -> const MapFilm& {
    return study.records[runs[place]].maps.film;
  };
  const bool plays = runs.size() > 1 && !film_of(0).frames.empty() && !film_of(1).frames.empty();
  for (std::size_t place = 0; plays && place < 2; ++place)
    add_film(figure, study.plan, runs[place], film_of(place));
  figure.begin_reel("");
  for (const std::size_t run : runs) figure.add_frame(study.plan.describe(run));
  add_layer({"Error", "Error of a car's own map over the run (km/h)"}, "km/h", &RunMaps::rmse_kmh);
  add_layer({"Visits", "Visits over the run"}, "", &RunMaps::visits);
  add_layer({"Best of all maps", "Speed at the last step (km/h)", Palette::congestion}, "km/h",
            &RunMaps::mean_kmh);
  add_layer({"True speeds", "Speed at the last step (km/h)", Palette::congestion}, "km/h",
            &RunMaps::truth_kmh);
  page.heading("Map");
  page.paragraph(fmt::format(
      "{} one run of {}, on the same colour scales, and their slider goes from the best to the "
      "worst.",
      plays ? "The first two layers play the two best entries side by side. The others have"
            : "The layers have",
      runs.size() == entries ? "each entry"
                             : fmt::format("{} of the {} entries", runs.size(), entries)));
  page.map(figure, study.plan.describe(runs.front()));
}

void add_answers(Page& page, const Study& study, const Ranking& ranking,
                 const std::optional<Target>& target) {
  const std::vector<std::string> answers = study_answers(study, ranking);
  std::vector<Finding> findings;
  const auto add = [&](std::string topic, const std::vector<std::string>& sentences) {
    for (const std::string& sentence : sentences)
      findings.push_back({std::exchange(topic, ""), sentence});
  };
  if (target) {
    const std::vector<std::string> fleets = target_answers(study, *target);
    page.answer(fmt::format("{}. {}", target_question(*target), fmt::join(fleets, "; ")));
    add("Which is best", answers);
  } else {
    page.answer(answers.back());
    add(study.plan.entry_factor ? "Other settings" : "Smaller fleets",
        {answers.rbegin() + 1, answers.rend()});
  }
  page.findings(findings);
}

/// Means of the figures that a paper's table would hold, whatever the ranking is on.
TextTable means_table(const Study& study, const Ranking& ranking) {
  constexpr std::array kShown{"agent_rmse",       "rmse",          "prior_rmse",
                              "agent_coverage95", "congestion_f1", "seconds.fusion",
                              "seconds.planning"};
  TextTable table{"Means of other figures", {{"entry"}}};
  for (const char* name : kShown) table.rows.front().push_back(find_metric(name).label_with_unit());
  for (const RankGroup& group : ranking.groups) {
    for (const Placing& placing : group.placings) {
      table.rows.push_back({study.plan.combinations[placing.combination].name});
      for (const char* name : kShown) {
        const double mean = mean_interval(study.samples(placing.combination, name)).mean;
        table.rows.back().push_back(rounded(mean));
      }
    }
  }
  return table;
}

}  // namespace

void add_study_report(ResultFiles& files, const StudyFindings& findings, SetupCache& setups) {
  const Study& study = findings.study;
  const Ranking& ranking = findings.ranking;
  const Plan& plan = study.plan;
  std::string caveat;
  std::string uncovered = beyond_intervals(plan.base.traffic);
  for (const Combination& entry : plan.combinations) {
    TrafficOptions traffic = entry.scenario.traffic;
    if (traffic.recorded) continue;
    if (!traffic.model)
      traffic.model = usual_traffic_model(
          traffic, setups.map(entry.scenario.network, [](const std::string&) {})->network);
    // Of several kinds, the least real counts.
    if (caveat != TrafficOptions().caveat() && (traffic.has_made_up_demand() || caveat.empty())) {
      caveat = traffic.caveat();
      uncovered = beyond_intervals(traffic);
    }
  }
  const Chart ranked =
      add_chart(files, "ranking.svg", ranking_chart(study, ranking), caveat, findings.no_title);
  const Chart calibrated = add_chart(files, "calibration.svg", calibration_chart(study, ranking),
                                     caveat, findings.no_title);
  std::vector costs{add_chart(files, "over-time.svg", error_over_time_chart(study, ranking), caveat,
                              findings.no_title)};
  for (const auto& [name, cost] :
       {std::pair("cost.svg", Cost::money), std::pair("fleet-size.svg", Cost::agents),
        std::pair("bytes-sent.svg", Cost::bytes),
        std::pair("computing-time.svg", Cost::computing_time)}) {
    if (const auto chart = cost_chart(study, ranking, cost))
      costs.push_back(add_chart(files, name, *chart, caveat, findings.no_title));
  }
  const std::vector<std::size_t> mapped = runs_to_map(study, ranking);
  // Not the runs' whole set-up, for which a study that is only ranked again would learn its model.
  const auto map =
      mapped.empty() ? nullptr
                     : setups.map(plan.scenario(mapped.front()).network, [](const std::string&) {});
  // Now, since the network's file may be gone by the time that the report is asked for.
  const auto basemap =
      map ? read_basemap(plan.scenario(mapped.front()).network, *map, findings.no_basemap)
          : nullptr;

  files.add("report.html", [=, &study, &ranking, &plan](std::ostream& out) {
    Page page("Which is better", plan.base.name,
              many(plan.runs(), "run") +
                  ". On each seed, every entry met the same traffic, starts and noise.",
              caveat);
    add_answers(page, study, ranking, findings.target);
    page.warnings(findings.warnings);
    page.heading("Ranking");
    page.paragraph(ranking_note(plan, ranking));
    page.paragraph(uncovered);
    for (const TextTable& table : ranking_tables(plan, ranking)) page.table(table);
    page.chart(ranked);
    page.table(means_table(study, ranking));
    page.heading("Error and its cost");
    page.paragraph("Bands and bars are 95% intervals of the mean.");
    for (const Chart& chart : costs) page.chart(chart);
    page.heading("Calibration");
    page.paragraph("A curve below the diagonal is overconfident, and one above it too cautious.");
    page.chart(calibrated);
    if (map) add_maps(page, study, mapped, *map, basemap);
    page.reproduction(findings.reproduction);
    out << page.html();
  });
}

}  // namespace roadsense
