#include "sim/setup/model_setup.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "core/model/residual.hpp"
#include "sim/setup/model_fitting.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/priors.hpp"

using namespace roadsense;
using doctest::Contains;

namespace {

/// Everything that a prior says about the first hours.
std::vector<double> numbers_of(const Prior& prior) {
  std::vector<double> numbers = test::whole(*prior.kernel);
  numbers.insert(numbers.end(), prior.support.features.begin(), prior.support.features.end());
  numbers.insert(numbers.end(), prior.free_flow_kmh.begin(), prior.free_flow_kmh.end());
  numbers.insert(numbers.end(), {1 / prior.time_scale_s, prior.noise_sd_kmh});
  for (SegmentIndex s = 0; s < prior.kernel->size(); ++s) {
    for (const double time_s : {0, 1000, 20'000}) {
      const PriorMoments usual = prior.profile->at(s, time_s);
      numbers.insert(numbers.end(), {usual.mean_kmh, usual.scale, usual.nugget_sd_kmh});
    }
  }
  return numbers;
}

/// A town with a day and a half of traffic, and a run that starts on the second morning.
struct Town {
  RoadMap map{test::patchy_town(10)};
  SpeedGrid traffic = test::commuter_speeds(8, 1.5);
  SpeedTable recorded = test::as_recorded(traffic);
  ModelContext context{map, &recorded, {test::kThursday + 30 * 3600, true}, 3, false, false, true};
  ModelOptions options{.history_from_traffic = true};
  std::string warnings;
  Warn warn = [this](const std::string& line) { warnings += line; };
  test::Scratch scratch;

  PreparedModel prepare() {
    recorded = test::as_recorded(traffic);
    return prepare_model(options, context, warn);
  }

  /// Also checks that the prior is finite and that its options give it again.
  PreparedModel prepare_twice() {
    PreparedModel model = prepare();
    const std::vector<double> numbers = numbers_of(*model.prior);
    CHECK(std::all_of(numbers.begin(), numbers.end(), [](double x) { return std::isfinite(x); }));
    const PreparedModel again = prepare_model(model.options, context, warn);
    CHECK(again.options == model.options);
    CHECK(numbers_of(*again.prior) == numbers);
    return model;
  }

  std::string fitted_text() const {
    return model_yaml(fit_model(options, context, {}, warn).model, map.network);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Town, "the filled-in options give the very same prior") {
  for (const bool frozen : {false, true}) {
    context.frozen = frozen;
    for (const KernelKind kernel : {KernelKind::history, KernelKind::relational,
                                    KernelKind::euclidean, KernelKind::graph_matern}) {
      options = {.history_from_traffic = true, .kernel = kernel};
      CHECK(std::isinf(prepare_twice().prior->time_scale_s) == frozen);
      options.history_from_traffic = false;
      if (kernel != KernelKind::history) prepare_twice();
    }
  }
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(Town, "a row that still holds at the start is not learned from") {
  context.start.seconds += 120;
  const std::vector<double> before = numbers_of(*prepare().prior);
  std::fill(traffic.speeds_kmh.begin() + 360 * 8, traffic.speeds_kmh.end(), 5);
  CHECK(numbers_of(*prepare().prior) == before);
  traffic.speeds_kmh[359 * 8] = 5;
  CHECK(numbers_of(*prepare().prior) != before);
}

TEST_CASE_FIXTURE(Town, "odd histories give a finite prior") {
  SUBCASE("constant speeds") {
    std::fill(traffic.speeds_kmh.begin(), traffic.speeds_kmh.end(), 42);
    CHECK(prepare_twice().prior->profile->at(0, 0).mean_kmh == doctest::Approx(42));
  }
  SUBCASE("a standstill") {
    std::fill(traffic.speeds_kmh.begin(), traffic.speeds_kmh.end(), 0);
    prepare_twice();
  }
  SUBCASE("one row") {
    context.start.seconds = test::kThursday + 300;
    prepare_twice();
  }
  SUBCASE("one segment") {
    map.network = test::patchy_town(1);
    traffic = test::commuter_speeds(1, 1.5);
    CHECK(prepare_twice().prior->support.segments.size() == 1);
  }
}

TEST_CASE_FIXTURE(Town,
                  "a signal makes a road slower and less certain, and a crossing of it tell less") {
  options = {};
  std::vector<Segment> segments(map.network.segments().begin(), map.network.segments().end());
  const std::vector<Link> links(map.network.links().begin(), map.network.links().end());
  const auto prior_with = [&](Control control) {
    segments[0].control = control;
    map.network = Network(segments, links);
    return prepare_twice().prior;
  };
  const auto clear = prior_with(Control::priority);
  const auto signalled = prior_with(Control::signal);
  CHECK(signalled->profile->at(0, 0).mean_kmh < 0.9 * clear->profile->at(0, 0).mean_kmh);
  CHECK(signalled->profile->at(0, 0).nugget_sd_kmh > clear->profile->at(0, 0).nugget_sd_kmh);
  CHECK(crossing_variance(*signalled, 0, 0, 40) > 2 * crossing_variance(*clear, 0, 0, 40));
  // Weighted so, one stop at a red light and one clear run average to distance over time.
  const double stop = 1 / crossing_variance(*signalled, 0, 0, 15);
  const double run = 1 / crossing_variance(*signalled, 0, 0, 60);
  CHECK((15 * stop + 60 * run) / (stop + run) == doctest::Approx(24));
}

TEST_CASE_FIXTURE(Town, "without history the prior follows the speed limits") {
  options = {.plain_usual_speeds = true};
  const PreparedModel model = prepare_twice();
  CHECK(model.options.kernel == KernelKind::relational);
  CHECK(model.prior->profile->at(0, 0).mean_kmh == 0.75 * 70);
  CHECK(model.prior->profile->at(0, 0).scale == 70.0 / 50);
  CHECK(model.prior->noise_sd_kmh == 3);

  map.network = Network({{"lonely", "", {{0, 0}}}}, {});
  CHECK(prepare_twice().options.mean_kmh == 37.5);
  CHECK(Contains("model.mean").checkWith(warnings.c_str()));
}

TEST_CASE_FIXTURE(Town, "noise near 0 is floored, with a warning") {
  options = {.signal_sd_kmh = 12, .local_sd_kmh = 5, .noise_sd_kmh = 0};
  CHECK(prepare_twice().prior->noise_sd_kmh == doctest::Approx(0.013));
  CHECK(Contains("0.013 km/h").checkWith(warnings.c_str()));
}

TEST_CASE_FIXTURE(Town, "a model that cannot be made says why") {
  context.start.seconds = test::kThursday;
  CHECK_THROWS_WITH_AS(prepare(), Contains("no speeds before time.start"), InputError);
  context.traffic = nullptr;
  CHECK_THROWS_WITH_AS(prepare(), Contains("needs a traffic file"), InputError);
  options = {.kernel = KernelKind::history};
  CHECK_THROWS_WITH_AS(prepare(), Contains("needs model.history"), InputError);
  options = {.signal_sd_kmh = 0, .local_sd_kmh = 0};
  CHECK_THROWS_WITH_AS(prepare(), Contains("both 0"), InputError);
  options = {.support = std::vector<SegmentName>{{"nowhere"}}};
  CHECK_THROWS_WITH_AS(prepare(), Contains("'nowhere'"), InputError);
}

TEST_CASE_FIXTURE(Town, "a model file gives the prior that it was fitted as") {
  const std::vector<double> direct = numbers_of(*prepare().prior);
  std::string text = fitted_text();
  SUBCASE("as written") {}
  SUBCASE("with Windows line ends") {
    std::string converted;
    for (const char c : text) converted += c == '\n' ? "\r\n" : std::string(1, c);
    text = converted;
  }
  options = {.file = scratch.write("model.yaml", text)};
  context.traffic = nullptr;
  CHECK(numbers_of(*prepare_twice().prior) == direct);
  options.memory_s = 99;
  CHECK(prepare().prior->time_scale_s == 99);
}

TEST_CASE_FIXTURE(Town, "a wrong model file is refused with its cause") {
  const std::string good = fitted_text();
  const auto refused = [&](const std::string& text, const char* cause) {
    options.file = scratch.write("model.yaml", text);
    CHECK_THROWS_WITH_AS(prepare(), Contains(cause), InputError);
  };
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  refused("", "is no model file");
  refused("version: 1\nnetwork: {file: a.osm}\n", "is no model file");
  refused(with("model_version: 2", "model_version: 3"), "up to version 2");
  refused(with("  memory:", "# memory:"), "has no 'memory'");
  refused(with("\"s3\"", "\"elsewhere\""), "no segment 'elsewhere'");
  refused(with("\"s3\"", "\"s2\""), "damaged");
  refused(with("factors: 8", "factors: 9"), "damaged");
  refused(with("scale: !!binary \"", "scale: !!binary \"é"), "'scale' is damaged");
  refused(with("scale: !!binary \"", "scale: !!binary \"\\xe9"), "'scale' is damaged");
  refused(good.substr(0, good.size() / 2), "damaged");
  refused(good.substr(0, good.find("\n---")), "damaged");
}

TEST_CASE("with history, blocks by agent keep readings until the fleet has come by again") {
  Scenario scenario;
  scenario.fleet = {{.agents = 6}, {.agents = 2}};
  scenario.model.kernel = KernelKind::history;
  scenario.fusion = built_in_fusion("d2fas-plus");
  CHECK(derive_window(scenario, 320) == 50);
  CHECK(derive_window(scenario, 10) == 30);
  CHECK(derive_window(scenario, 10'000) == 120);
  scenario.fusion = built_in_fusion("pic");
  CHECK(derive_window(scenario, 320) == 50);
  scenario.fusion = built_in_fusion("local");
  CHECK(derive_window(scenario, 320) == 50);
  scenario.fusion = built_in_fusion("regional");
  CHECK(derive_window(scenario, 320) == 120);
  scenario.fusion = built_in_fusion("d2fas-plus");
  scenario.model.kernel = KernelKind::relational;
  CHECK(derive_window(scenario, 320) == 120);
}
