#include "sim/scenario/load.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "sim/io/text/assets.hpp"
#include "tests/support/paths.hpp"

namespace roadsense {
namespace {

const std::string kCity = "network: {generate: city}\n";

Scenario parse(const std::string& yaml, const std::vector<Override>& overrides = {}) {
  return parse_scenario(yaml, "rush.yaml", overrides, {});
}

std::string fault(const std::string& yaml, const std::vector<Override>& overrides = {}) {
  try {
    parse(yaml, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

void check_everything(const Scenario& s) {
  CHECK(s.name == "007: a \"test\", #1");
  CHECK(s.seed == UINT64_MAX);
  CHECK(s.network.classes == std::vector{RoadClass::motorway, RoadClass::primary});
  CHECK(s.traffic.recorded->start == Instant{1330560030, true});
  TableOptions with_interval = s.probes;
  with_interval.interval_s = 300;
  with_interval.seconds_from.reset();
  CHECK(s.traffic.recorded->table == with_interval);
  CHECK(s.probes.columns.agent == "null");
  CHECK((s.traffic.freeze && s.traffic.covered_only && s.time.start_is_time_of_day));
  CHECK(s.time.start == Instant{27000, false});
  CHECK(s.time.duration_s == 5400);
  CHECK(s.time.observations == 960);
  CHECK(s.time.step_s == 0.1);
  CHECK(s.time.warmup_s == 420);
  REQUIRE(s.fleet.size() == 2);
  CHECK(s.fleet[0].noise_kmh == 2 * 1.609344);
  CHECK(s.fleet[0].motion == Motion::drive);
  CHECK(s.fleet[0].start == std::vector<SegmentName>{{"007"}, {"-123#0"}});
  CHECK(s.fleet[0].policy->name == "random");
  CHECK(s.fleet[1].replay.filename() == "everything.yaml");
  CHECK(s.model.mean_kmh == 41.123456789012345);
  CHECK(std::isinf(*s.model.memory_s));
  CHECK(s.fusion.name == "pic");
  CHECK(s.policy.settings.at("lookahead") == 3);
  CHECK(s.radio.budget == 20000);
  CHECK(s.radio.precision == Precision::single_precision);
  CHECK(s.congested_below == 0.4);
  REQUIRE(s.events.size() == 9);
  CHECK(std::get<event::Incident>(s.events[2].action).severity == 0.5);
  CHECK(std::get<event::Join>(s.events[4].action).start->id == "s3");
  CHECK(std::isinf(*std::get<event::Retune>(s.events[6].action).range_m));
  REQUIRE(s.compare.cases.size() == 2);
  CHECK(s.compare.cases[0].overrides[1].value == "{name: random}");
  CHECK(s.compare.days[1] == Instant{1330992000, true});
}

}  // namespace

TEST_CASE("every key is read, and written back exactly") {
  const Scenario first =
      load_scenario(test::source_dir() / "tests/sim/scenario/everything.yaml", {}, {});
  check_everything(first);

  const test::Scratch elsewhere;
  const std::string yaml = scenario_yaml(first, elsewhere.path(), {});
  const Scenario second = load_scenario(elsewhere.write("copy.yaml", yaml), {}, {});
  check_everything(second);
  CHECK(second.network == first.network);
  CHECK(second.traffic.recorded == first.traffic.recorded);
  CHECK(second.model == first.model);
  CHECK(scenario_yaml(second, elsewhere.path(), {}) == yaml);
}

TEST_CASE("an empty text is still empty in the saved scenario") {
  Registry registry;
  registry.add({"own",
                {{.name = "mode", .kind = Parameter::Kind::text, .default_text = "fast"},
                 {.name = "tags", .kind = Parameter::Kind::text_list}},
                registry.entries().front().make});
  const std::string yaml = R"(
name: ""
network: {generate: city, directions: {both: ["", B]}}
probes: {columns: {time: ["", hour]}}
fleet: {depot: "", start: [""]}
model: {support: [!1 ]}
policy: {name: own, mode: "", tags: [""]}
events: [{at: 1, close: ""}]
)";
  const Scenario first = parse_scenario(yaml, "rush.yaml", {}, registry);
  const std::string saved = scenario_yaml(first, ".", registry);
  const Scenario second = parse_scenario(saved, "rush.yaml", {}, registry);
  CHECK(second.name.empty());
  CHECK(second.network.directions.both == std::vector<std::string>{"", "B"});
  CHECK(second.probes.columns.time == std::vector<std::string>{"", "hour"});
  CHECK(second.model == first.model);
  CHECK(second.policy.settings.texts.at("mode").empty());
  CHECK(second.policy.settings.text_lists.at("tags") == std::vector<std::string>{""});
  CHECK(scenario_yaml(second, ".", registry) == saved);
}

TEST_CASE("every built-in scenario loads by its name") {
  int count = 0;
  for (const Asset& file : assets()) {
    if (!file.path.starts_with("scenarios/")) continue;
    CHECK_NOTHROW(load_scenario(std::filesystem::path(file.path).stem(), {}, {}));
    ++count;
  }
  CHECK(count > 0);
  CHECK_THROWS_WITH(load_scenario("cty", {}, {}), doctest::Contains("did you mean 'city'?"));
}

TEST_CASE("a fault names its file, line and cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"seed: 1\nseed: 2", "rush.yaml:3:1: the key 'seed' is repeated"},
      {"fleet:\n  agents: -1", "rush.yaml:3:3: fleet.agents: '-1' is not a whole number"},
      {"policy:\n  lookahed: 2",
       "rush.yaml:3:3: unknown key 'lookahed' in policy (did you mean 'lookahead'?)"},
      {"radio: {loss: .nan}", "rush.yaml:2:9: radio.loss: '.nan' is not a finite number"},
      {"radio: {loss: 30}", "radio.loss: must be at most 1, not 30"},
      {"policy: {lookahead: 1.5}", "policy.lookahead: must be a whole number"},
      {"policy: {lookahead: 0}", "policy.lookahead: must be at least 1"},
      {"policy: randon", "did you mean 'random'?"},
      {"fusion: [full]", "fusion: expected a single value"},
      {"time: {step: 5km}", "time.step: unknown unit 'km'"},
      {"time: {step: 0}", "time.step: must be at least"},
      {"time: {start: 2012-02-30 06:00}", "time.start: cannot read"},
      {"version: 3\nnovelty: 1", "must be at most 2 in this release, not 3"},
      {"traffic: nowhere.csv", "rush.yaml:2:1: traffic.file: no such file"},
      {"traffic: /dev/null", "is a pipe or a device"},
      {"probes: {timezone: Rome}", "rush.yaml:2:10: probes.timezone: 'Rome' is not a time zone"},
      {"traffic: {unit: mph}", "has no 'file'"},
      {"fleet: {agents: 1, start: [a, b]}", "lists 2 start segments for 1 agents"},
      {"events: [{at: 1min}]", "exactly one of"},
      {"time:\n\tstep: 1", "not tabs"},
      {"seed:\u00A01\nfleet: 2", "no-break space"},
      {"---\nseed: 2", "a second YAML document"},
      {"fleet: {agents: [1}", "not valid YAML"}};
  for (const auto& [yaml, message] : cases) {
    const std::string said = fault(kCity + yaml);
    CHECK_MESSAGE(said.find(message) != std::string::npos, said);
  }
  CHECK(fault("seed: 1") == "rush.yaml:1:1: 'network' is missing");
  CHECK(fault("").starts_with("rush.yaml: expected a scenario"));
}

TEST_CASE("limits are kept before anything is allocated") {
  std::string laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) {
    laughs += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [";
    for (int j = 0; j < 8; ++j) laughs += "*a" + std::to_string(i - 1) + ", ";
    laughs += "]\n";
  }
  CHECK(fault(laughs).find("with aliases expanded") != std::string::npos);
  CHECK(fault("a: " + std::string(5000, '[')).find("nested more than") != std::string::npos);
  CHECK(fault("a: &a [*a]").find("inside its anchor") != std::string::npos);
  CHECK(fault(kCity + "fleet: 100001").find("at most 100000") != std::string::npos);
  CHECK(fault(kCity + "fleet: [{agents: 60000}, {agents: 60000}]").find("120000") !=
        std::string::npos);
  CHECK(fault(kCity + "time: {duration: 365d, step: 1s}").find("steps") != std::string::npos);
  CHECK(fault("network: {generate: {segments: 2000001}}").find("at most") != std::string::npos);
}

TEST_CASE("YAML is read as users mean it") {
  CHECK(parse(kCity + "seed: 010").seed == 10);
  CHECK(parse("\xEF\xBB\xBFnetwork:\r\n  generate: city\r\nseed: 4\r\nradio:\r\n").seed == 4);
  const test::Scratch scratch;
  CHECK(load_scenario(scratch.write("cr.yaml", "seed: 4\rnetwork: {generate: city}\r"), {}, {})
            .seed == 4);
  const auto fleet = parse(kCity + "fleet: [&a {agents: 2, noise: 5}, {agents: 3, <<: *a}]").fleet;
  CHECK(fleet[1].agents == 3);
  CHECK(fleet[1].noise_kmh == 5);
}

TEST_CASE("an override changes one key, or replaces a block") {
  for (const char* given : {"", "policy: greedy-variance\nfleet: 2", "fleet: [{agents: 2}]"}) {
    const Scenario s = parse(kCity + given, {{"policy.lookahead", "1"}, {"fleet.agents", "4"}});
    CHECK(s.policy.settings.at("lookahead") == 1);
    CHECK(s.fleet.at(0).agents == 4);
  }
  CHECK(parse(kCity + "policy: {lookahead: 2}", {{"policy", "random"}}).policy.name == "random");
  CHECK(parse(kCity + "radio: {loss: 1}", {{"radio", ""}}).radio.loss == 0);
  CHECK(parse("network: town.osm", {{"network.generate.segments", "99"}}).network.file.empty());
  CHECK(parse(kCity, {{"events.0", "{at: 1, fail: 0}"}}).events.size() == 1);
  CHECK(fault(kCity, {{"fleet.agnts", "4"}}) ==
        "fleet.agnts=4: unknown key 'agnts' in fleet (did you mean 'agents'?)");
}

TEST_CASE("an override reaches into a list by number or by name") {
  const std::string groups = kCity + "fleet: [{name: taxis}, {name: probes}]";
  const Scenario s = parse(groups, {{"fleet.0.agents", "5"}, {"fleet.probes.agents", "6"}});
  CHECK(s.fleet[0].agents == 5);
  CHECK(s.fleet[1].agents == 6);
  CHECK(fault(groups, {{"fleet.agents", "4"}}).find("as in fleet.0") != std::string::npos);
}

TEST_CASE("an alias is a copy, which an override changes alone") {
  const Scenario s = parse(kCity + "fleet: [&a {agents: 2}, *a]", {{"fleet.0.agents", "5"}});
  CHECK(s.fleet[1].agents == 2);
}

TEST_CASE("values to vary are split as a flow sequence") {
  CHECK(split_yaml_values("patrol,{name: max-entropy, epsilon: 0.1},[a, b]") ==
        std::vector<std::string>{"patrol", "{name: max-entropy, epsilon: 0.1}", "[a, b]"});
  CHECK_THROWS_AS(split_yaml_values("{a"), InputError);
}

}  // namespace roadsense
