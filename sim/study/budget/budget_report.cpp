#include "sim/study/budget/budget_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "sim/io/gtfs/timetable.hpp"
#include "sim/render/map/map_picture.hpp"
#include "sim/render/map/scene_info.hpp"
#include "sim/study/report/fleet_words.hpp"
#include "sim/study/report/road_figure.hpp"
#include "sim/study/report/run_findings.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

std::string interval_text(const Interval& interval) {
  return std::isnan(interval.low) ? "-" : fixed(interval.low, 2) + " to " + fixed(interval.high, 2);
}

std::string budget_answer(const Scenario& scenario, const BudgetFindings& found) {
  const CheckedMix& winner = found.winner();
  const double gain = 1 - winner.error.mean / found.prior_error.mean;
  const std::string mix =
      fmt::format("{}, at a cost of {}", fleet_text(scenario, winner.sizes), money(winner.cost));
  if (gain < 0.005) {
    return fmt::format(
        "No mix for {} gives a better map than none at all, which is off by {:.2f} km/h. The "
        "nearest is {}: {:.2f} km/h.",
        money(found.spend), found.prior_error.mean, mix, winner.error.mean);
  }
  return fmt::format(
      "For {}, the best mix is {}. Its map is off by {:.2f} km/h, {} less than the {:.2f} km/h "
      "with no sensors.",
      money(found.spend), mix, winner.error.mean, percent(gain), found.prior_error.mean);
}

std::string rivals_text(const BudgetFindings& found) {
  if (found.mixes.size() < 2) return "";
  if (found.seeds < 2) return "One seed cannot tell the mixes apart.";
  std::vector<std::string> beaten;
  std::vector<std::string> level;
  for (const CheckedMix& mix : std::span(found.mixes).subspan(1))
    (mix.difference.low > 0 ? beaten : level).push_back(mix.name);
  std::string text = fmt::format("The winner is {}.", found.winner().name);
  if (!beaten.empty()) text += fmt::format(" It clearly beats {}.", listed_with_and(beaten));
  if (!level.empty())
    text += fmt::format(" The runs cannot tell it from {}.", listed_with_and(level));
  return text;
}

std::string ablations_text(const BudgetFindings& found) {
  std::vector<std::string> sentences;
  for (const CheckedMix& less : found.ablations) {
    sentences.push_back(fmt::format("Without the {}, which cost {}, the error is {:.2f} km/h {}{}.",
                                    less.name, money(found.winner().cost - less.cost),
                                    std::abs(less.difference.mean),
                                    less.difference.mean < 0 ? "lower" : "higher",
                                    less.difference.excludes(0) ? "" : ", which may be chance"));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string spending_text(const BudgetFindings& found) {
  std::vector<std::string> parts;
  for (const CheckedMix& mix : found.spending)
    parts.push_back(fmt::format("{:.2f} km/h for {}", mix.error.mean, money(mix.cost)));
  return parts.size() < 2 ? ""
                          : fmt::format("With the money split in this way, the error is {}.",
                                        listed_with_and(parts));
}

std::string demand_text(const BudgetFindings& found) {
  if (found.demands.empty())
    return "This traffic has no demand to scale, so the winner was tried at one level only.";
  std::vector<std::string> sentences;
  for (const DemandCheck& demand : found.demands) {
    const CheckedMix& leader = demand.leader();
    const double error_kmh = demand.mixes.front().error.mean;
    sentences.push_back(
        &leader == &demand.mixes.front()
            ? fmt::format(
                  "At {:g} times the demand the winner holds, with an error of {:.2f} km/h.",
                  demand.factor, error_kmh)
            : fmt::format("At {:g} times the demand the winner does not hold: its error is {:.2f} "
                          "km/h, and that of {} is {:.2f} lower{}.",
                          demand.factor, error_kmh, leader.name, -leader.difference.mean,
                          leader.difference.excludes(0) ? "" : ", which may be chance"));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string history_text(const Setup& setup) {
  if (setup.has_history) return "";
  return "The model has no history, so much of the gain is from learning the usual speeds, which a "
         "city needs to do only once. "
         "With model.history: true, the mixes are judged on what is unusual.";
}

std::vector<Finding> budget_findings(const Setup& setup, const BudgetFindings& found) {
  std::vector<Finding> findings{{"Rivals", rivals_text(found)},
                                {"Each group", ablations_text(found)},
                                {"More or less money", spending_text(found)},
                                {"Demand", demand_text(found)},
                                {"Worth", guidance_text(setup.scenario.traffic, found.figures)},
                                {"History", history_text(setup)}};
  std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
  return findings;
}

TextTable mix_table(const Scenario& scenario, std::string caption,
                    std::span<const CheckedMix> mixes) {
  TextTable table{std::move(caption), {{"mix"}}};
  for (std::size_t g = 0; g < scenario.fleet.size(); ++g)
    table.rows[0].push_back(group_label(scenario, g));
  table.rows[0].insert(table.rows[0].end(), {"cost", "error (km/h)", "95% interval",
                                             "less the winner's", "95% interval"});
  for (const CheckedMix& mix : mixes) {
    std::vector<std::string>& row = table.rows.emplace_back(1, mix.name);
    std::ranges::transform(mix.sizes, std::back_inserter(row), grouped);
    const bool is_winner = &mix == mixes.data();
    row.insert(row.end(), {money(mix.cost), fixed(mix.error.mean, 2), interval_text(mix.error),
                           is_winner ? "" : fmt::format("{:+.2f}", mix.difference.mean),
                           is_winner ? "" : interval_text(mix.difference)});
  }
  return table;
}

void write_mix_header(const Scenario& scenario, TableWriter& table) {
  table.cell("mix");
  for (std::size_t g = 0; g < scenario.fleet.size(); ++g) table.cell(group_label(scenario, g));
  table.row("cost", "error", "low", "high", "difference", "difference_low", "difference_high",
            "expected_error");
}

void write_mixes(std::span<const CheckedMix> mixes, TableWriter& table,
                 std::optional<double> demand = {}) {
  for (const CheckedMix& mix : mixes) {
    if (demand) table.cell(*demand);
    table.cell(mix.name);
    for (const double size : mix.sizes) table.cell(size);
    table.row(mix.cost, mix.error.mean, mix.error.low, mix.error.high, mix.difference.mean,
              mix.difference.low, mix.difference.high, demand ? NAN : mix.mix.expected_rmse_kmh);
  }
}

Chart error_against_spending(const BudgetFindings& found) {
  // Days differ far more than mixes do, so the bars are those of the paired differences.
  const auto point = [](const CheckedMix& mix) {
    const double winner_kmh = mix.error.mean - mix.difference.mean;
    return ChartPoint{mix.cost, mix.error.mean, winner_kmh + mix.difference.low,
                      winner_kmh + mix.difference.high};
  };
  Series curve{"the winner's split of the money", Series::Look::markers};
  if (found.spending.front().cost > 0) curve.points.push_back({0, found.prior_error.mean});
  std::ranges::transform(found.spending, std::back_inserter(curve.points), point);
  std::vector<Series> series{curve};
  series.push_back(
      {"with no sensors",
       Series::Look::guide,
       0,
       {{0, found.prior_error.mean}, {found.spending.back().cost, found.prior_error.mean}}});
  return {.title = "Error against spending",
          .x = {"cost (in the scenario's currency)"},
          .y = {"error (km/h)"},
          .panels = {{"", series}}};
}

std::vector<MapPin> detector_pins(const Setup& setup, const Scenario& winner) {
  std::vector<MapPin> pins;
  for (const FleetGroup& group : winner.fleet) {
    if (!winner.steers(group, "stationary")) continue;
    for (const SegmentName& site : group.start) pins.push_back({site.in(setup.map->network)});
  }
  return pins;
}

Layer readings_layer(const BudgetFindings& found) {
  std::vector<double> visits = found.maps.visits;
  std::ranges::replace(visits, 0.0, NAN);
  return amount_layer("Where the best mix measures", "Visits in one run", std::move(visits));
}

void add_purchases(Page& page, const Setup& setup, const CheckedMix& winner) {
  constexpr std::size_t kMostSites = 20;
  const Scenario& scenario = setup.scenario;
  auto purchase = winner.mix.purchases.begin();
  for (std::size_t g = 0; g < scenario.fleet.size(); ++g) {
    if (!has_price(scenario.fleet[g])) continue;
    const std::vector<std::uint32_t>& picks = (purchase++)->picks;
    if (picks.empty()) continue;
    std::vector<std::string> names;
    const auto& timetable = setup.timetables[g];
    for (const std::uint32_t pick :
         std::span(picks).first(timetable ? picks.size() : std::min(picks.size(), kMostSites)))
      names.push_back(timetable ? timetable->routes[pick].name
                                : road_name(setup.map->network.segment(pick)));
    if (timetable) {
      page.paragraph(fmt::format("{}: equip every bus of {}, the best value first: {}.",
                                 capitalised(group_label(scenario, g)), many(picks.size(), "route"),
                                 listed_with_and(names)));
      continue;
    }
    TextTable table{fmt::format("{}: the first {} of {}", capitalised(group_label(scenario, g)),
                                names.size(), many(picks.size(), "site")),
                    {{"Rank", "Road"}}};
    for (const std::string& name : names)
      table.rows.push_back({std::to_string(table.rows.size()), name});
    page.table(table);
  }
}

Page budget_page(const Setup& setup, const BudgetFindings& found, const Chart& chart,
                 const std::shared_ptr<const Basemap>& basemap,
                 std::span<const std::string> warnings) {
  const Scenario& scenario = setup.scenario;
  const CheckedMix& winner = found.winner();
  const std::string period = clock_of(setup).period_until(scenario.time.duration_s.value_or(0));
  Page page("What to buy", scenario.name,
            fmt::format("A budget of {} on {}, {}", money(found.spend),
                        many(setup.map->network.size(), "road segment"), period),
            scenario.traffic.caveat());
  page.answer(budget_answer(scenario, found));
  page.warnings(warnings);
  page.findings(budget_findings(setup, found));

  page.heading("Error against spending");
  page.paragraph(
      "Bars are 95% intervals of the difference from the winner, on the same days. A mix's name "
      "gives its shares of the money.");
  page.chart(chart);
  page.table(mix_table(scenario, "The mixes that were simulated", found.mixes));

  page.heading("The best mix");
  page.paragraph(
      "best.yaml is this mix as a scenario, with every route and site. On the map, purple dots are "
      "detectors.");
  if (!found.maps.visits.empty()) {
    RoadFigure figure(setup.map->network, basemap);
    figure.add(readings_layer(found), "");
    figure.add(amount_layer("Error", "Error of the map in one run (km/h)", found.maps.rmse_kmh),
               "km/h");
    figure.add_pins(detector_pins(setup, winner.scenario));
    page.map(figure, period);
  }
  add_purchases(page, setup, winner);

  page.heading("Statistics");
  page.paragraph(fmt::format(
      "The error is {}, a root mean square over the roads. The model chose routes, sites and "
      "leading mixes from trial runs. "
      "Each mix was then simulated on the same {}, none of them a trial's. The winner has the "
      "least error on those, so in a close race its lead is a little overstated. Each interval "
      "holds for its own mix, and is not widened for the others.",
      found.metric, many(found.seeds, "seed")));
  page.paragraph(beyond_intervals(scenario.traffic));
  for (const DemandCheck& demand : found.demands)
    page.table(mix_table(scenario,
                         fmt::format("The leading mixes at {:g} times the demand", demand.factor),
                         demand.mixes));
  return page;
}

}  // namespace

std::string BudgetReport::text() const {
  std::string text = aligned(mix_table(setup.scenario, "", found.mixes)) + '\n' +
                     budget_answer(setup.scenario, found) + '\n';
  for (const Finding& finding : budget_findings(setup, found)) text += finding.text + '\n';
  return text;
}

std::vector<Figure> BudgetReport::figures() const {
  const CheckedMix& winner = found.winner();
  std::vector<Figure> all{{"spend", found.spend},
                          {"cost", winner.cost},
                          {"seeds", static_cast<double>(found.seeds)},
                          {"error", winner.error.mean},
                          {"error_low", winner.error.low},
                          {"error_high", winner.error.high}};
  for (std::size_t g = 0; g < winner.sizes.size(); ++g)
    all.push_back({"agents." + group_label(setup.scenario, g), winner.sizes[g]});
  for (const DemandCheck& demand : found.demands)
    all.push_back({fmt::format("holds_at_{:g}", demand.factor),
                   &demand.leader() == &demand.mixes.front() ? 1.0 : 0.0});
  for (const Figure& figure : found.figures) {
    if (figure.name != "cost" && !figure.name.starts_with("seconds.")) all.push_back(figure);
  }
  return all;
}

void BudgetReport::add_to(ResultFiles& files, const Reproduction& reproduction,
                          const std::vector<std::string>& warnings) const {
  for (const auto& table_of :
       {std::pair("mixes.csv", &found.mixes), std::pair("spending.csv", &found.spending)}) {
    files.add_table(table_of.first, [*this, mixes = table_of.second](TableWriter& table) {
      write_mix_header(setup.scenario, table);
      write_mixes(*mixes, table);
    });
  }
  files.add_table("demand.csv", [*this](TableWriter& table) {
    write_mix_header(setup.scenario, table.cell("demand"));
    for (const DemandCheck& demand : found.demands) write_mixes(demand.mixes, table, demand.factor);
  });
  const std::string caveat = setup.scenario.traffic.caveat();
  if (!found.maps.visits.empty()) {
    files.add("map.png", [=, *this](std::ostream& out) {
      const std::vector<MapPin> pins = detector_pins(setup, found.winner().scenario);
      out << map_picture(setup.map->network, readings_layer(found),
                         {.subtitle = fleet_text(setup.scenario, found.winner().sizes),
                          .caveat = caveat,
                          .pins = pins,
                          .basemap = basemap});
    });
  }
  const Chart chart =
      add_chart(files, "spending.svg", error_against_spending(found), caveat, no_title);
  files.add("report.html", [=, *this](std::ostream& out) {
    Page page = budget_page(setup, found, chart, basemap, warnings);
    page.reproduction(reproduction);
    out << page.html();
  });
}

}  // namespace roadsense
