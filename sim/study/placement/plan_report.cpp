#include "sim/study/placement/plan_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/io/output/geojson_writer.hpp"
#include "sim/render/map/scene_info.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostListedSites = 30;

std::string caveat_of(const Setup& setup) {
  return has_truth_for_model(setup) ? setup.scenario.traffic.caveat() : "";
}

std::string period_of(const Setup& setup) {
  return clock_of(setup).period_until(setup.scenario.time.duration_s.value_or(0));
}

std::string detectors_of(const DetectorPlan& plan) {
  return many(plan.sites.size(), plan.existing.empty() ? "detector" : "more detector");
}

double gain_kmh(const DetectorPlan& plan, std::size_t site) {
  return plan.rmse_kmh[site] - plan.rmse_kmh[site + 1];
}

/// Such as `from 9.59 to 8.67 km/h`, with the decimals that it takes to show a small change.
std::string from_to(double before_kmh, double after_kmh) {
  const int decimals = std::abs(before_kmh - after_kmh) < 0.05 ? 3 : 2;
  return fmt::format("from {} to {} km/h", fixed(before_kmh, decimals), fixed(after_kmh, decimals));
}

void write_sites(const Setup& setup, const DetectorPlan& plan, TableWriter& table) {
  table.row("rank", "segment", "expected_gain_kmh", "expected_rmse_kmh", "chance_of_traffic",
            "name");
  for (std::size_t i = 0; i < plan.sites.size(); ++i) {
    const Segment& segment = setup.map->network.segment(plan.sites[i]);
    table.row(i + 1, segment.id, gain_kmh(plan, i), plan.rmse_kmh[i + 1],
              setup.reading_chance[plan.sites[i]], segment.name);
  }
}

void write_site_features(const Setup& setup, const DetectorPlan& plan, std::ostream& out) {
  const SceneInfo clock = clock_of(setup);
  GeoJsonWriter geojson(
      out, *setup.map,
      {{"start_time", clock.clock_at(0)},
       {"end_time", clock.clock_at(setup.scenario.time.duration_s.value_or(0))},
       {"traffic", has_truth_for_model(setup) ? setup.scenario.traffic.kind() : "recorded"},
       {"units", {{"_kmh", "km/h"}}}});
  for (std::size_t i = 0; i < plan.sites.size(); ++i) {
    geojson.add_point(plan.sites[i], {{"rank", i + 1},
                                      {"expected_gain_kmh", gain_kmh(plan, i)},
                                      {"expected_rmse_kmh", plan.rmse_kmh[i + 1]},
                                      {"chance_of_traffic", setup.reading_chance[plan.sites[i]]}});
  }
  geojson.finish();
}

void write_errors(const DetectorPlan& plan, std::span<const PlanCheck::Row> checked,
                  TableWriter& table) {
  table.row("count", "expected_rmse_kmh", "rmse_kmh", "random_rmse_kmh", "random_low_kmh",
            "random_high_kmh");
  for (std::size_t count = 0; count < plan.rmse_kmh.size(); ++count) {
    const auto found = std::ranges::find(checked, count, &PlanCheck::Row::count);
    const PlanCheck::Row row =
        found != checked.end() ? *found : PlanCheck::Row{count, NAN, NAN, NAN, NAN};
    table.row(count, plan.rmse_kmh[count], row.rmse_kmh, row.random_rmse_kmh, row.random_low_kmh,
              row.random_high_kmh);
  }
}

Chart error_by_count(const DetectorPlan& plan, std::span<const PlanCheck::Row> checked) {
  Series expected{"as the model expects",
                  checked.empty() ? Series::Look::lone_curve : Series::Look::guide};
  Series planned{"the plan, on the true speeds", Series::Look::markers};
  Series random{"random sites: mean and range", Series::Look::curve, 1};
  for (std::size_t count = 0; count < plan.rmse_kmh.size(); ++count) {
    expected.points.push_back({static_cast<double>(count), plan.rmse_kmh[count]});
  }
  for (const PlanCheck::Row& row : checked) {
    const auto count = static_cast<double>(row.count);
    planned.points.push_back({count, row.rmse_kmh});
    random.points.push_back({count, row.random_rmse_kmh, row.random_low_kmh, row.random_high_kmh});
  }
  Chart chart{.title = "Error against the number of detectors",
              .x = {plan.existing.empty() ? "detectors" : "new detectors"},
              .y = {"error (km/h)"},
              .panels = {{"", {expected}}}};
  if (!checked.empty()) chart.panels = {{"", {planned, random, expected}}};
  // Round numbers would be fractions of a detector here.
  for (std::size_t count = 0; plan.sites.size() <= 12 && count <= plan.sites.size(); ++count) {
    chart.x.ticks.push_back(static_cast<double>(count));
  }
  return chart;
}

Layer gain_layer(const DetectorPlan& plan) {
  std::vector<double> shares(plan.sd_kmh.size());
  for (std::size_t s = 0; s < shares.size(); ++s) {
    shares[s] = 100 * (1 - plan.sd_kmh[s] / plan.prior_sd_kmh[s]);
  }
  // A detector's own road gains far more than any other, and would flatten the scale.
  const double top = std::max(top_for_most(shares), 20.0);
  return amount_layer("Where detectors help", "Expected error removed (%)", std::move(shares), top);
}

std::vector<MapPin> pins_of(const DetectorPlan& plan) {
  std::vector<MapPin> pins;
  pins.reserve(plan.sites.size() + plan.existing.size());
  for (const SegmentIndex s : plan.sites) pins.push_back({s, std::to_string(pins.size() + 1)});
  for (const SegmentIndex s : plan.existing) pins.push_back({s});
  return pins;
}

TextTable site_table(const Setup& setup, const DetectorPlan& plan) {
  TextTable table{
      "", {{"Rank", "Road", "Takes from the error (km/h)", "Error left (km/h)", "Has traffic"}}};
  for (std::size_t i = 0; i < std::min(plan.sites.size(), kMostListedSites); ++i) {
    table.rows.push_back({std::to_string(i + 1),
                          road_name(setup.map->network.segment(plan.sites[i])),
                          fixed(gain_kmh(plan, i), 3), fixed(plan.rmse_kmh[i + 1], 2),
                          percent(setup.reading_chance[plan.sites[i]])});
  }
  return table;
}

std::string returns_of(const DetectorPlan& plan) {
  const double whole_kmh = plan.rmse_kmh.front() - plan.rmse_kmh.back();
  if (plan.sites.size() < 3 || whole_kmh <= 0) return "";
  std::size_t half = 1;
  while (plan.rmse_kmh.front() - plan.rmse_kmh[half] < whole_kmh / 2) ++half;
  return fmt::format(
      "Half of the gain comes from the first {}. The last adds {} as much as the first.",
      many(half, "site"), percent(gain_kmh(plan, plan.sites.size() - 1) / gain_kmh(plan, 0)));
}

}  // namespace

std::string PlanReport::expectation() const {
  return fmt::format("With {}, the map's error is expected to fall {}.", detectors_of(plan),
                     from_to(plan.rmse_kmh.front(), plan.rmse_kmh.back()));
}

std::string PlanReport::caution() const {
  const ModelOptions& model = setup.scenario.model;
  if (model.history_from_traffic || model.history || !model.file.empty()) return "";
  return "The model has no history, so the plan rests on the layout of the roads and their speed "
         "limits alone. With model.history it finds the roads whose speeds really vary.";
}

std::string PlanReport::outcome() const {
  if (!check && plan.existing.size() + plan.sites.size() > kMostCheckedDetectors) {
    return fmt::format("A plan of more than {} detectors is not tried on true speeds.",
                       kMostCheckedDetectors);
  }
  if (!check) return "The period has no true speeds to try the plan on.";
  const PlanCheck::Row& all = check->rows.back();
  std::string text = fmt::format(
      "On the {} speeds of {}, it goes {}. At random sites it ends at {:.2f}, as a mean of {} "
      "choices",
      setup.recorded                          ? "true"
      : setup.traffic_plan || setup.sumo_plan ? "simulated"
                                              : "made-up",
      period_of(setup), from_to(check->rows.front().rmse_kmh, all.rmse_kmh), all.random_rmse_kmh,
      check->random_choices);
  if (check->gain_kmh() <= std::max(1.05 * check->random_gain_kmh(), 0.0)) {
    return text + ": the plan does no better.";
  }
  if (check->random_gain_kmh() <= 0) return text + ": they gain nothing.";
  return text + fmt::format(": the plan gains {:.1f} times as much.",
                            check->gain_kmh() / check->random_gain_kmh());
}

Page PlanReport::page(std::span<const std::string> warnings) const {
  const Network& network = setup.map->network;
  Page page("Where detectors should go", setup.scenario.name,
            fmt::format("{} on {}, for {}", detectors_of(plan),
                        many(network.size(), "road segment"), period_of(setup)),
            caveat_of(setup));
  page.answer(expectation());
  page.warnings(warnings);
  std::vector<Finding> findings{
      {"Best site", fmt::format("{} takes {:.3f} km/h from the error by itself.",
                                road_name(network.segment(plan.sites[0])), gain_kmh(plan, 0))},
      {"How many", returns_of(plan)},
      {"Tried", outcome()}};
  std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
  page.findings(findings);

  page.heading("Map");
  page.paragraph(
      fmt::format("Sites are numbered by rank{}. Point at a road for its name and figures.",
                  plan.existing.empty() ? "" : ", and purple dots are existing detectors"));
  RoadFigure figure(network, basemap);
  figure.add(gain_layer(plan), "%");
  figure.add(amount_layer("Error left", "Expected error with all detectors (km/h)", plan.sd_kmh),
             "km/h");
  figure.add_pins(pins_of(plan));
  page.map(figure, period_of(setup));
  page.heading("Sites");
  page.paragraph(fmt::format(
      "Each is the best addition to those above it, so a smaller plan is the top of this list. "
      "detectors.csv has all {}.",
      grouped(plan.sites.size())));
  page.table(site_table(setup, plan));
  page.heading("Statistics");
  page.paragraph(
      "An error is a root mean square over the roads with traffic, by the task's weights. The "
      "sites were chosen from the model and its history, with no speed of this period.");
  return page;
}

void PlanReport::add_to(ResultFiles& files, const Reproduction& reproduction, bool light,
                        const std::vector<std::string>& warnings) const {
  std::span<const PlanCheck::Row> checked;
  if (check) checked = check->rows;
  files.add_table("detectors.csv",
                  [*this](TableWriter& table) { write_sites(setup, plan, table); });
  if (setup.map->projection) {
    files.add("detectors.geojson",
              [*this](std::ostream& out) { write_site_features(setup, plan, out); });
  }
  files.add_table("error-by-count.csv",
                  [=, *this](TableWriter& table) { write_errors(plan, checked, table); });
  files.add("map.png", [=, *this](std::ostream& out) {
    const std::vector<MapPin> pins = pins_of(plan);
    out << map_picture(setup.map->network, gain_layer(plan),
                       {.subtitle = setup.scenario.name + ", " + detectors_of(plan),
                        .light = light,
                        .caveat = caveat_of(setup),
                        .pins = pins,
                        .basemap = basemap});
  });
  const Chart chart = add_chart(files, "error-by-count.svg", error_by_count(plan, checked),
                                caveat_of(setup), no_title);
  files.add("report.html", [=, *this](std::ostream& out) {
    Page whole = page(warnings);
    whole.chart(chart);
    whole.reproduction(reproduction);
    out << whole.html();
  });
}

}  // namespace roadsense
