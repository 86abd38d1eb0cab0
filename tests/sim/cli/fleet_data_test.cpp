// The commands on the data of a real fleet: raw fixes, SUMO's output, and weeks of records.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <roadsense/random.hpp>
#include <set>
#include <string>
#include <vector>

#include "sim/io/text/clock.hpp"
#include "sim/predict/prediction.hpp"
#include "sim/scenario/load.hpp"
#include "tests/sim/cli/results.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

using Texts = std::vector<std::string>;

constexpr int kEdges = 40;

/// A one-way road of edges e0, e1, ... of 100 m, on which the traffic makes 45 km/h.
struct Road : Scratch {
  Road() {
    std::string net = "<net>";
    std::string speeds;
    for (int e = 0; e < kEdges; ++e) {
      net += fmt::format(
          R"(<edge id="e{0}" from="{0}" to="{1}" shape="{0}00,0 {1}00,0"><lane speed="14" length="100"/></edge>)",
          e, e + 1);
      if (e > 0)
        net +=
            fmt::format(R"(<connection from="e{}" to="e{}" fromLane="0" toLane="0"/>)", e - 1, e);
      speeds += fmt::format(R"(<edge id="e{}" sampledSeconds="9" speed="12.5"/>)", e);
    }
    write("road.net.xml", net + "</net>");
    write("speeds.xml", R"(<meandata><interval begin="0" end="300">)" + speeds +
                            R"(</interval><interval begin="300" end="900">)" + speeds +
                            "</interval></meandata>");
    // Every 10 s a vehicle sets off, at 36 km/h. Every fifth is a bus.
    std::string fcd = "<fcd-export>";
    for (int t = 0; t < 600; t += 5) {
      fcd += fmt::format(R"(<timestep time="{}">)", t);
      for (int v = 0; v < 50; ++v) {
        const int metres = 10 * (t - 10 * v) + 20;
        if (metres < 0 || metres >= 1000) continue;
        fcd += fmt::format(R"(<vehicle id="v{}" type="{}" speed="10" lane="e{}_0" pos="{}"/>)", v,
                           v % 5 == 0 ? "bus" : "car", metres / 100, metres % 100);
      }
      fcd += "</timestep>";
    }
    write("fcd.xml", fcd + "</fcd-export>");
  }

  Texts command(const std::string& name, const std::string& records, const std::string& out,
                Texts more = {}) const {
    more.insert(more.begin(),
                {name, plain, "--observations", *this / records, "--out", *this / out});
    return more;
  }
  Texts run(const std::string& out, const Texts& changes) const {
    Texts arguments{"run", replay, "--out", *this / out};
    for (const std::string& change : changes) arguments.insert(arguments.end(), {"--set", change});
    return arguments;
  }
  Texts column(const std::string& file, const std::string& name) const {
    return read_columns(*this / file).at(name);
  }

  std::string plain = write("plain.yaml", "network: road.net.xml\n");
  std::string replay =
      write("replay.yaml",
            "network: road.net.xml\ntraffic: speeds.xml\n"
            "time: {start: 5min, duration: 3min, step: 10s}\nfleet: {replay: fcd.xml}\n");
};

}  // namespace

TEST_CASE_FIXTURE(Road, "match writes each segment driven, for the same scenario to read") {
  write("gps.csv", "when,agent,x,y\n2024-03-05 07:00:00,a,50,4\n2024-03-05 07:00:30,a,350,-4\n");
  const Texts keys{"--set", "probes.columns.time=when"};
  succeed(command("match", "gps.csv", "matched.csv", keys));
  CHECK(read_file(*this / "matched.csv") ==
        "time,agent,segment,speed\n2024-03-05 07:00:05,a,e0,36\n2024-03-05 07:00:15,a,e1,36\n"
        "2024-03-05 07:00:25,a,e2,36\n2024-03-05 07:00:30,a,e3,36\n");
  succeed(command("predict", "matched.csv", "kmh", keys));
  const Texts mph{"--set", "probes={unit: mph, columns: {time: when}}"};
  succeed(command("match", "gps.csv", "matched.csv", mph));
  succeed(command("predict", "matched.csv", "mph", mph));
  CHECK(column("kmh/field.csv", "mean") == column("mph/field.csv", "mean"));
  refusal(command("match", "gps.csv", "gps.csv", keys));
}

TEST_CASE_FIXTURE(Road, "no field uses a later fix, in matching either") {
  // It stands from 20 s on, which only later turns out to be parking.
  std::string fixes = "time,agent,x,y\n0,a,50,0\n10,a,150,0\n";
  for (int t = 20; t <= 500; t += 10) {
    fixes += fmt::format("{},a,250,0\n", t);
    if (t == 100) write("early.csv", fixes);
  }
  write("all.csv", fixes);
  succeed(command("predict", "early.csv", "early", {"--at", "100"}));
  succeed(command("predict", "all.csv", "one", {"--at", "100"}));
  succeed(command("predict", "all.csv", "two", {"--at", "100", "--at", "500"}));
  const Texts expected = column("early/field.csv", "mean");
  CHECK(column("one/field.csv", "mean") == expected);
  Texts series = column("two/fields.csv", "mean");
  series.resize(kEdges);
  CHECK(series == expected);
  CHECK(std::stod(column("two/field.csv", "mean")[2]) > std::stod(expected[2]) + 10);
}

TEST_CASE_FIXTURE(Road, "--holdout scores no record after --at") {
  write("r.csv", "time,agent,segment,speed\n0,a,e1,30\n0,b,e1,30\n90,a,e2,30\n90,b,e2,30\n");
  succeed(command("predict", "r.csv", "out", {"--holdout", "0.5", "--at", "60"}));
  CHECK(summary_figure(*this / "out", "holdout_observations") == 1);
}

TEST_CASE_FIXTURE(Road, "predict repeats a run whose sensors differ in noise") {
  for (const std::string method : {"raw", "full"}) {
    CAPTURE(method);
    succeed({"run", plain, "--out", *this / "run", "--set",
             "fleet=[{start: [e0], noise: 1}, {start: [e2], noise: 15}]", "--set",
             "time.duration=30min", "--set", "fusion=" + method, "--set",
             method == "full" ? "model.learn=false" : "model.learn=true"});
    succeed({"predict", *this / "run/scenario.yaml", "--observations",
             *this / "run/observations.csv", "--out", *this / "again"});
    for (const char* name : {"mean", "sd"}) {
      const Texts ran = column("run/field.csv", name);
      const Texts again = column("again/field.csv", name);
      for (int e = 0; e < kEdges; ++e)
        CHECK(std::stod(again.at(e)) == doctest::Approx(std::stod(ran.at(e))));
    }
  }
}

TEST_CASE_FIXTURE(Road,
                  "fit does not take a poor sensor's stated noise for the traffic's flicker") {
  Random random(1, "noise");
  std::string records = "time,agent,segment,speed,noise\n";
  for (int i = 0; i < 300; ++i) {
    const int noise = i % 2 == 0 ? 1 : 10;
    records +=
        fmt::format("{},{},e{},{},{}\n", 10 * i, i % 2, i % 7, 40 + noise * random.normal(), noise);
  }
  write("r.csv", records);
  const std::string said = succeed(command("fit", "r.csv", "model.yaml"));
  const std::string key = "flicker_sd: ";
  CHECK(std::stod(said.substr(said.find(key) + key.size())) < 2);
}

TEST_CASE_FIXTURE(Road, "one vehicle may have any number of records") {
  std::string records = "time,agent,segment,speed\n";
  for (int i = 0; i < 17'000; ++i) records += fmt::format("{},a,e{},20\n", i / 10.0, i % kEdges);
  write("long.csv", records);
  for (const std::string method : {"d2fas-district", "d2fas-plus"}) {
    succeed(command("predict", "long.csv", "out", {"--set", "fusion=" + method}));
    CHECK(std::abs(std::stod(column("out/field.csv", "mean").at(7)) - 20) < 1);
    CHECK(column("out/field.csv", "readings").at(7) == "425");
  }
}

TEST_CASE_FIXTURE(Road, "roads far from every record count as unknown") {
  const Prediction prediction =
      predict(load_scenario(plain, {}, Registry()),
              {.observations = write("r.csv", "time,agent,segment,speed\n0,a,e1,20\n")},
              [](const std::string& /*warning*/) {});
  CHECK(!prediction.last.unknown.at(1));
  CHECK(prediction.last.unknown.at(kEdges - 1));
}

TEST_CASE_FIXTURE(Road, "--typical maps the usual speed of some hours, and counts the readings") {
  const double monday = parse_date_time("2024-03-04 00:00").value_or(0);
  std::string records = "time,agent,segment,speed\n";
  for (int day = 0; day < 21; ++day) {
    for (const int hour : {8, 14}) {
      const int speed = (hour == 8 && day % 7 < 5 ? 15 : 45) + day % 3 - 1;
      records +=
          fmt::format("{},a,e1,{}\n", format_date_time(monday + 3600 * (24 * day + hour)), speed);
    }
  }
  write("weeks.csv", records);
  const auto usual = [&](const std::string& hours) {
    succeed(command("predict", "weeks.csv", "usual", {"--typical", hours}));
    return std::stod(column("usual/field.csv", "mean").at(1));
  };
  CHECK(std::abs(usual("sat,Sun") - 45) < 1);
  CHECK(std::abs(usual("Sun-Thu 22:00-09:00") - 15) < 1);
  CHECK(std::abs(usual("Mon-Fri 07:00-09:00") - 15) < 1);
  CHECK(column("usual/field.csv", "readings").at(1) == "15");
  CHECK(column("usual/field.csv", "readings").at(2) == "0");
  for (const char* hours : {"Mon-Fry", "7:00", "Mon 03:00-04:00"}) {
    CHECK(refusal(command("predict", "weeks.csv", "no", {"--typical", hours})).c_str() ==
          doctest::Contains("--typical"));
  }
  CHECK(refusal(command("predict", "fcd.xml", "no", {"--typical", "Mon"})).c_str() ==
        doctest::Contains("no dates"));

  succeed(command("fit", "weeks.csv", "model.yaml"));
  succeed(command("predict", "weeks.csv", "later",
                  {"--set", "model.file=model.yaml", "--at", "2024-04-02 08:00"}));
  CHECK(std::stod(column("later/field.csv", "mean").at(1)) < 22);
}

TEST_CASE_FIXTURE(Road, "a model file with no history needs no date") {
  succeed(command("fit", "fcd.xml", "model.yaml"));
  const Outcome outcome =
      run_roadsense(command("predict", "fcd.xml", "out", {"--set", "model.file=model.yaml"}));
  CHECK(outcome.status == 0);
  CHECK(outcome.err.find("history") == std::string::npos);
}

TEST_CASE_FIXTURE(Road, "a replay reports what was recorded, or reads the truth if it is told to") {
  succeed(run("truth", {"fleet.noise=0.1", "fleet.speeds=truth"}));
  for (const std::string& speed : column("truth/observations.csv", "speed"))
    CHECK(std::abs(std::stod(speed) - 45) < 1);
  succeed(run("own", {"fleet.types=[car]"}));
  CHECK(summary_figure(*this / "own", "agents") == 40);
  for (const std::string& speed : column("own/observations.csv", "speed"))
    CHECK(std::stod(speed) == doctest::Approx(36));
  CHECK(refusal(run("no", {"fleet.types=[tram]"})).c_str() == doctest::Contains("'bus', 'car'"));
}

TEST_CASE_FIXTURE(Road, "floating car data keeps SUMO's clock, whatever time.start is") {
  // The last bus sets off at 450 s, which is 150 s into the run, and is the tenth by name.
  succeed(run("out", {"fleet.types=[bus]", "time.duration=9min"}));
  const Texts times = column("out/observations.csv", "time");
  CHECK(std::stod(times.back()) == 250);
  CHECK(column("out/observations.csv", "segment").back() == "e9");

  succeed(run("seldom", {"fleet.types=[bus]", "fleet.every=1min", "time.duration=9min"}));
  CHECK(std::stod(column("seldom/observations.csv", "time").back()) == 210);
}

TEST_CASE_FIXTURE(Road, "the seed draws the share, and --target names the share needed") {
  std::set<Texts> draws;
  for (const char* seed : {"seed=1", "seed=2", "seed=1"}) {
    succeed(run("out", {"fleet.share=0.2", seed}));
    CHECK(summary_figure(*this / "out", "agents") == 10);
    draws.insert(column("out/observations.csv", "segment"));
  }
  CHECK(draws.size() == 2);
  const std::string said = succeed({"compare", replay, "--vary", "fleet.share=0.2,0.6", "--seeds",
                                    "2", "--target", "rmse=0.01", "--out", *this / "shares"});
  CHECK(said.c_str() == doctest::Contains("30 agents, a share of 0.6"));
  CHECK(read_file(*this / "shares/report.html").c_str() ==
        doctest::Contains("share of the vehicles"));
}

TEST_CASE_FIXTURE(Road, "an isolated record is left out, and the field's time is printed") {
  std::string records = "time,agent,segment,speed\n";
  for (int minute = 10; minute < 30; ++minute)
    records += fmt::format("2024-03-05 08:{},a,e1,20\n", minute);
  write("clean.csv", records);
  const std::vector<std::string> keys{"--set", "traffic=", "--set", "time.start="};
  CHECK(succeed(command("predict", "clean.csv", "clean", keys)).c_str() ==
        doctest::Contains("08:29, and 20 records are recent enough"));
  for (const char* stray : {"2031-01-01 00:00", "1970-01-01 00:00", "2024-03-05 20:00"}) {
    write("stray.csv", records + stray + ",b,e2,90\n");
    CHECK(run_roadsense(command("predict", "stray.csv", "stray", keys)).err.c_str() ==
          doctest::Contains("left out 1 record far in time from all the others"));
    CHECK(column("stray/field.csv", "mean") == column("clean/field.csv", "mean"));
  }
}

TEST_CASE_FIXTURE(Road, "seconds that may count from midnight are refused until a key says") {
  write("r.csv", "time,agent,segment,speed\n25200,a,e1,20\n25260,a,e2,20\n");
  std::vector<std::string> keys{"--set", "traffic=", "--set", "time.start=2024-03-05 06:00"};
  CHECK(refusal(command("predict", "r.csv", "out", keys)).c_str() ==
        doctest::Contains("set probes.seconds_from"));
  write("soon.csv", "time,agent,segment,speed\n600,a,e1,20\n3600,a,e2,20\n");
  CHECK(succeed(command("predict", "soon.csv", "out", keys)).c_str() == doctest::Contains("07:00"));
  keys.insert(keys.end(), {"--set", "probes.seconds_from=midnight"});
  CHECK(succeed(command("predict", "r.csv", "out", keys)).c_str() == doctest::Contains("07:01"));
  keys.back() = "probes.seconds_from=start";
  CHECK(succeed(command("predict", "r.csv", "out", keys)).c_str() == doctest::Contains("13:01"));
}

TEST_CASE_FIXTURE(Road,
                  "what match writes is read back at the same time, whatever seconds count from") {
  std::vector<double> times_s;
  for (const std::string from : {"start", "midnight", "traffic"}) {
    const std::vector<std::string> key{"--set", "probes.seconds_from=" + from, "--set",
                                       "time.start=00:05"};
    succeed(command("match", "fcd.xml", from + ".csv", key));
    succeed(command("predict", from + ".csv", from, key));
    times_s.push_back(summary_figure(*this / from, "time"));
    CHECK(times_s.back() == doctest::Approx(times_s.front()));
  }
}

}  // namespace roadsense::test
