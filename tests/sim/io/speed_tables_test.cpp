#include <doctest/doctest.h>

#include <fmt/format.h>

#include <cmath>
#include <locale>
#include <roadsense/random.hpp>

#include "sim/io/text/clock.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

/// Three segments with a limit of 100 km/h.
struct Speeds : Files {
  std::string rows(const std::string& text, const std::string& keys = "") {
    return rows_of(speeds(map, text, keys));
  }
  std::string start(const std::string& stamp, const std::string& keys = "") {
    return format_date_time(speeds(map, "time,7\n\"" + stamp + "\",50\n", keys).times_s.at(0));
  }

  RoadMap map = tables("id,x,y,speed_limit\n007,0,0,100\n7,100,0,100\nb,200,0,100\n",
                       "from,to\n007,7\n7,b\n");
};

const std::string kWide =
    "time,007,7\n2024-01-31 07:00,50.5,61\n2024-01-31 07:05,40,\n2024-01-31 07:10,30.25,63\n";
const std::string kRows = "0: 50.5 61\n300: 40 -\n600: 30.25 63\n";

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

}  // namespace

TEST_CASE_FIXTURE(Speeds, "a wide and a long table give the same speeds, and ids stay text") {
  CHECK(rows(kWide) == kRows);
  CHECK(speeds(map, kWide).segments == std::vector<SegmentIndex>{0, 1});
  const std::string records = "0,007,50.5\n0,7,61\n300,007,40\n600,7,63\n600,007,30.25\n";
  CHECK(rows("time,segment,speed\n" + records) == kRows);
  CHECK(rows("stamp,road,v\n" + records, "columns: {time: stamp, segment: road, speed: v}") ==
        kRows);
  CHECK_REFUSED(rows("stamp,road,v\n" + records), "columns");
}

TEST_CASE_FIXTURE(Speeds, "a table with no time column takes a start and an interval") {
  const std::string untimed = "007,7\n50.5,61\n40,\n30.25,63\n";
  const SpeedTable table = speeds(map, untimed, "start: 2024-01-31 07:00, interval: 5min");
  CHECK(rows_of(table) == kRows);
  CHECK(format_date_time(table.end_s) == "2024-01-31 07:15");
  CHECK_REFUSED(rows(untimed), "interval");
}

TEST_CASE_FIXTURE(Speeds,
                  "zeros are speeds until `missing` says otherwise, and many get a warning") {
  const std::string zeros = "time,7,b\n0,0,50\n60,NaN,0\n120,40,-1\n";
  CHECK(rows(zeros) == "0: 0 50\n60: - 0\n120: 40 -\n");
  CHECK_SAYS(warnings, "set missing to 0");
  CHECK_SAYS(warnings, "1 negative speed");
  CHECK(rows(zeros, "missing: 0") == "0: - 50\n60: - -\n120: 40 -\n");
  CHECK_REFUSED(rows("time,7\n0,9999\n"), "set missing");
}

TEST_CASE_FIXTURE(Speeds, "rows may be newest first, uneven and repeated") {
  CHECK(rows("time,7\n700,30\n60,40\n60,40\n0,50\n") == "0: 50\n60: 40\n700: 30\n");
  CHECK(warnings == "");
  CHECK(rows("time,7\n0,30\n60,40\n0,50\n") == "0: 40\n60: 40\n");
  CHECK_SAYS(warnings, "averaged");
}

TEST_CASE_FIXTURE(Speeds, "detectors that report on their own clocks keep their values") {
  CHECK(rows("time,segment,speed\n0,7,10\n20,b,50\n60,7,11\n80,b,51\n120,7,12\n140,b,52\n") ==
        "0: 10 -\n20: 10 50\n60: 11 50\n80: 11 51\n120: 12 51\n140: 12 52\n");
}

TEST_CASE_FIXTURE(Speeds, "the gaps of a sparse long table stay gaps") {
  CHECK(rows("time,segment,speed\n0,7,10\n60,b,50\n120,7,11\n180,7,12\n240,b,51\n300,7,13\n") ==
        "0: 10 -\n60: - 50\n120: 11 -\n180: 12 -\n240: - 51\n300: 13 -\n");
}

TEST_CASE_FIXTURE(Speeds, "a value does not outlast its interval when rows are missing") {
  for (const bool is_wide : {true, false}) {
    std::string text = is_wide ? "time,7\n" : "time,segment,speed\n";
    for (const int time_s : {0, 300, 600, 900, 1200, 26400, 26700})
      text += fmt::format("{},{}50\n", time_s, is_wide ? "" : "7,");
    const SpeedTable table = speeds(map, text);
    CHECK(table.speeds_at(1499)[0] == 50);
    CHECK(std::isnan(table.speeds_at(1500)[0]));
    CHECK(std::isnan(table.speeds_at(26399)[0]));
    CHECK(table.speeds_at(26400)[0] == 50);
    CHECK(table.end_s == 27000);
    CHECK(table.has_value_in(1200, 9000));
    CHECK(table.has_value_in(1300, 1300));
    CHECK_FALSE(table.has_value_in(1400, 26400));
  }
}

TEST_CASE_FIXTURE(Speeds, "at uneven times, a value holds until that detector's next") {
  for (const bool is_wide : {true, false}) {
    Random random(1, "reports");
    std::string text = is_wide ? "time,007,7,b\n" : "time,segment,speed\n";
    for (std::size_t s = 0; s < 3; ++s) {
      for (double time_s = 37.0 * s; time_s < 40000; time_s += 180 + 240 * random.uniform()) {
        if (s == 2 && time_s > 10000 && time_s < 20000) continue;
        text += is_wide
                    ? fmt::format("{:.0f},{}50{}\n", time_s, repeated(",", s), repeated(",", 2 - s))
                    : fmt::format("{:.0f},{},50\n", time_s, map.network.segment(s).id);
      }
    }
    const SpeedTable table = speeds(map, text);
    for (int time_s = 100; time_s < 39000; time_s += 100) {
      const std::vector<float> now = table.speeds_at(time_s);
      REQUIRE(now[0] + now[1] == 100);
      if (time_s > 10450 && time_s <= 20000) REQUIRE(std::isnan(now[2]));
    }
    // A history has about a row an interval, and no value that still holds at its end.
    const SpeedGrid past = table.grid_before(30000);
    CHECK(past.times_s.size() < 30000 / 300 + 1);
    CHECK(past.times_s.size() > 30000 / 500);
    CHECK(std::isnan(table.speeds_at(30000, 30000)[0]));
  }
}

TEST_CASE_FIXTURE(Speeds, "a detector that steadily reports less often keeps its values") {
  std::string text = "time,7,b\n";
  for (int row = 0; row < 60; ++row)
    text += fmt::format("{},50,{}\n", 300 * row, row % 3 == 0 ? "40" : "");
  CHECK(speeds(map, text).missing_share() == 0);
  CHECK(speeds(map, text, "interval: 5min").missing_share() == doctest::Approx(1.0 / 3));
}

TEST_CASE_FIXTURE(Speeds, "unknown ids and an unlikely unit are called out") {
  CHECK(rows("time,7,b,z\n0,50,60,70\n") == "0: 50 60\n");
  CHECK_SAYS(warnings, "1 of 3 ids, such as 'z'");
  CHECK(speeds(map, "time,segment,speed\n0,7.0,50\n").segments == std::vector<SegmentIndex>{1});
  CHECK(rows("TIME,7,B\n0,50,60\n") == "0: 50 60\n");
  CHECK_REFUSED(rows("time,y,z\n0,50,60\n"), "none of its ids, such as 'y', names a segment");

  const std::string slow = "7,b\n" + repeated("60,55\n", 20);
  rows(slow, "interval: 1min");
  CHECK_SAYS(warnings, "is the unit right?");
  CHECK(rows(slow, "interval: 1min, unit: mph").starts_with("0: 96.561 88.514\n"));
  CHECK(warnings == "");
  rows(slow, "interval: 1min, unit: m/s");
  CHECK_SAYS(warnings, "is the unit right?");
  CHECK(rows("time,segment,speed_mph\n0,7,60\n") == "0: 96.561\n");
}

TEST_CASE_FIXTURE(Speeds, "a table saved in other ways gives the same speeds") {
  const std::vector<std::string> saved{
      "\xEF\xBB\xBF" + kWide,
      replaced(kWide, "\n", "\r\n"),
      replaced(kWide, "\n", "\r"),
      replaced(replaced(kWide, ",", ";"), ".", ","),
      "sep=;\n" + replaced(kWide, ",", ";"),
      replaced(replaced(kWide, "50.5", "\"50,5\""), "30.25", "\"30,25\""),
      replaced(kWide, ",", "\t"),
      replaced(kWide, ",", " , "),
      replaced(kWide, "\n", ",\n"),
      "Speeds in the morning\n\n" + kWide,
      "Speeds,,\n,,\n" + kWide,
      replaced(kWide, "\n", "\n\n") + ",,\n",
      replaced(kWide, "time", "TIME"),
      replaced(kWide, "time", ""),
      kWide.substr(0, kWide.size() - 1),
      gzipped(kWide)};
  for (const std::string& text : saved) {
    CAPTURE(text);
    CHECK(rows(text) == kRows);
    CHECK(warnings == "");
  }
}

TEST_CASE_FIXTURE(Speeds, "the program's locale changes nothing") {
  const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
  CHECK(rows(kWide, "missing: 0.5") == kRows);
  CHECK(start("2024-01-31 07:15:00.5") == "2024-01-31 07:15:00.500");
  std::locale::global(before);
}

TEST_CASE_FIXTURE(Speeds, "dates may be spelled in many ways") {
  for (const char* stamp :
       {"2024-01-31T19:15:00", "2024/01/31 19:15", "31.01.2024 19:15", "31/01/2024 19:15",
        "1/31/2024 7:15 PM", "31 Jan 2024 19:15", "Jan 31, 2024 7:15:00 pm", "31-Jan-24 19:15",
        "2024-01-31T19:15:00+01:00"}) {
    CHECK(start(stamp) == "2024-01-31 19:15");
  }
  CHECK(start("01/02/2024", "date_order: day-first") == "2024-02-01 00:00");
  CHECK(start("01/02/2024", "date_order: month-first") == "2024-01-02 00:00");
  CHECK(rows("date,time,7\n2024-01-31,23:55,50\n2024-02-01,00:00,60\n") == "0: 50\n300: 60\n");
}

TEST_CASE_FIXTURE(Speeds, "times in UTC are converted to the zone that is given") {
  for (const char* stamp :
       {"2024-07-01T06:00:00Z", "2024-07-01 06:00:00+00", "1719813600", "1719813600000"}) {
    CHECK(start(stamp, "timezone: Europe/Rome") == "2024-07-01 08:00");
    CHECK(start(stamp) == "2024-07-01 06:00");
    CHECK_SAYS(warnings, "set timezone");
  }
  CHECK(start("2024-07-01T01:30:00-04:30", "timezone: Europe/Rome") == "2024-07-01 08:00");
  CHECK(start("2024-07-01 07:00 +0100", "timezone: Europe/Rome") == "2024-07-01 08:00");
  CHECK_REFUSED(rows("time,7\n2024-03-31T01:55+01:00,50\n2024-03-31T03:00+02:00,50\n"),
                "set timezone");
  CHECK_REFUSED(start("1719813600", "timezone: Rome"), "'Rome' is not a time zone");
}

TEST_CASE_FIXTURE(Speeds, "dates with no separators are not Unix times") {
  CHECK(start("20120306061930") == "2012-03-06 06:19:30");
  CHECK(start("201203060619") == "2012-03-06 06:19");
  CHECK(start("2012030606") == "2012-03-06 06:00");
  CHECK(start("20120306") == "2012-03-06 00:00");
  CHECK(warnings.empty());
  CHECK(rows("time,7\n201203060659,50\n201203060700,40\n") == "0: 50\n60: 40\n");
  CHECK(rows("time,7\n2012030606,50\n2012030666,40\n") == "0: 50\n60: 40\n");
}

TEST_CASE_FIXTURE(Speeds, "start dates times of day, and is added to times that have elapsed") {
  CHECK(start("06:00", "start: 2012-03-06 06:00") == "2012-03-06 06:00");
  CHECK(start("06:00", "start: 2012-03-06 00:00") == "2012-03-06 06:00");
  CHECK(start("00:05:00", "start: 2012-03-06 06:00") == "2012-03-06 06:05");
  CHECK(start("25200", "start: 2012-03-06 06:00") == "2012-03-06 13:00");
  CHECK(start("2024-01-31 07:00", "start: 2012-03-06 06:00") == "2024-01-31 07:00");
  CHECK_SAYS(warnings, "start is not used");
}

TEST_CASE_FIXTURE(Speeds, "what is ambiguous or broken gets its line and its cause") {
  CHECK_REFUSED(start("01/02/2024 07:00"), "speeds:2: '01/02/2024 07:00' could be either of two");
  CHECK_REFUSED(start("soon"), "speeds:2: 'soon' is not a time");
  CHECK_REFUSED(rows("time,7\n\"1,200\",50.5\n"), "speeds:2: '1,200'");
  CHECK_REFUSED(rows("time,7\n45322.25,50\n45322.26,60\n"), "spreadsheet's day number");
  CHECK_REFUSED(rows("time,7,b\n0,50,fast\n"), "speeds:2: 'fast' in column 'b' is not a number");
  CHECK_REFUSED(rows("time,7,b\n0,50,60\n60,5"), "speeds:3: this row has 2 cells");
  CHECK_REFUSED(rows("time,7,b\n0,50,60\n60,\"5,6\n"), "speeds:3: this row never ends");
  CHECK_REFUSED(rows(std::string("\xFE\xFF\0t\0i\0m\0e", 10)), "UTF-8");
  CHECK_REFUSED(rows("time,7\n"), "no speeds");
}

TEST_CASE_FIXTURE(Speeds, "travel times give speeds, over the length of their link") {
  for (const char* text :
       {"time,link_id,travel_time\n0,7,10\n0,b,0\n",
        "time,link_id,TravelTime (min)\n0,7,0.1666667\n",
        "time,link_id,journey_time\n0,7,00:00:10\n", "time,link_id,tt_s,length_km\n0,7,20,0.2\n"})
    CHECK(rows(text) == "0: 36\n");
  CHECK(rows("time,link_id,dauer\n0,7,10\n", "columns: {travel_time: dauer}") == "0: 36\n");
  write("links.txt", "id,segment\nv,7\nv,b\n");
  CHECK(rows("time,id,travel_time\n0,v,20\n", "locations: links.txt") == "0: 36 36\n");
  CHECK_REFUSED(rows("time,x,y,travel_time\n0,100,0,20\n"), "needs its link's length");
}

TEST_CASE_FIXTURE(Speeds, "times may stand across the columns") {
  CHECK(rows("link_id,07:00,07:05,07:10\n007,50.5,40,30.25\n7,61,,63\n") == kRows);
  CHECK(
      rows(",2024-01-31 07:00,2024-01-31 07:05,2024-01-31 07:10\n007,50.5,40,30.25\n7,61,,63\n") ==
      kRows);
  CHECK(rows("date,id,7:00-7:30,7:30-8:00\n20240131,7,50,40\n20240201,7,30,20\n") ==
        "0: 50\n1800: 40\n86400: 30\n88200: 20\n");
  const RoadMap like_times =
      tables("id,x,y\n10:11:12,0,0\n10:12:11,9,0\n", "from,to\n10:11:12,10:12:11\n");
  CHECK(rows_of(speeds(like_times, "time,10:11:12,10:12:11\n0,50,60\n")) == "0: 50 60\n");
  for (const int first : {0, 1}) {
    std::string header = "date,link_id";
    std::string row = "2024-01-31,7";
    for (int hour = 0; hour < 24; ++hour) {
      header += fmt::format(",h{:02}", first + hour);
      row += fmt::format(",{}", 20 + hour);
    }
    const SpeedTable table = speeds(map, fmt::format("{}\n{}\n", header, row));
    CHECK(table.speeds_at(parse_date_time("2024-01-31 08:30").value())[0] == 28);
  }
}

}  // namespace roadsense::test
