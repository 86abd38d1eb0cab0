// Times, columns, units and bad rows, as feeds have them.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "sim/io/text/clock.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

struct Feed : Files {
  std::string rows(const std::string& text, const std::string& keys = "") {
    return rows_of(speeds(map, text, keys));
  }

  /// Of a long table with these columns for its time, and a row for each of `values`.
  std::string times(const std::string& header, const std::vector<std::string>& values,
                    const std::string& keys = "") {
    std::string text = header + ",segment,speed\n";
    for (const std::string& value : values) text += value + ",a,50\n";
    std::string all;
    const SpeedTable table = speeds(map, text, keys);
    for (const double time_s : table.times_s)
      all += (all.empty() ? "" : ", ") + format_date_time(time_s);
    return all;
  }

  RoadMap map = tables("id,x,y\na,0,0\nb,100,0\n", "from,to\na,b\n");
};

std::string good_rows(int count) {
  std::string text = "time,segment,speed\n";
  for (int row = 0; row < count; ++row) text += fmt::format("{},a,50\n", 60 * row);
  return text;
}

}  // namespace

TEST_CASE_FIXTURE(Feed, "every notation of ISO 8601 and RFC 3339 is a time") {
  for (const char* stamp :
       {"20240305T081500", "20240305T0815", "2024-065T08:15", "2024065T0815", "2024-W10-2T08:15",
        "2024W102T081500", "2024-03-05T08.25", "\"2024-03-05T08:15:00,0\"", "2024-03-05t07:15:00z",
        "2024-03-05 07:15:00.000000000Z", "20240305T101500+0300", "2024-03-05T02:15−05",
        "2024-03-05T07:15:00-00:00", "2024-03-05T08:15:00+01:00[Europe/Rome]",
        "2024-03-05T08:15/2024-03-05T08:30", "2024 Mar 05 08:15:00 AM"})
    CHECK_MESSAGE(times("time", {stamp}, "timezone: Europe/Rome") == "2024-03-05 08:15", stamp);
  CHECK(times("time", {"2024-02-29T24:00"}) == "2024-03-01 00:00");
  CHECK(times("time", {"2016-12-31T23:59:60"}) == "2017-01-01 00:00");
  CHECK(times("time", {"2020-W53-5"}) == "2021-01-01 00:00");
  for (const char* stamp : {"2023-02-29T08:00", "2023-366", "2024-W53-1", "2024-03-05T08:61"})
    CHECK_REFUSED(times("time", {stamp}), "is not a time");
}

TEST_CASE_FIXTURE(Feed, "a time beyond any recording is refused, and an hour may be a Unix time") {
  CHECK_REFUSED(times("hour", {"1e308", "9"}), "more than 300 years");
  CHECK_REFUSED(times("time", {"07:00", "-1e300"}), "more than 300 years");
  CHECK_REFUSED(times("time", {"PT1S", "P999999999W"}), "more than 300 years");
  CHECK(times("hour", {"1709535600", "1709539200"}) == "2024-03-04 07:00, 2024-03-04 08:00");
}

TEST_CASE_FIXTURE(Feed, "a time may be split over columns") {
  for (const auto& [header, value] : std::vector<std::pair<std::string, std::string>>{
           {"date,hour", "15.03.2024,8"},
           {"Date,Time", "20240315,0800"},
           {"date,time", "45366,0.333333333"},
           {"date,time,AM/PM", "3/15/2024,8:00,AM"},
           {"year,month,day,hour", "2024,3,15,8"},
           {"Minute,Hour,Day,Month,Year", "0,8,15,Mar,2024"},
           {"yr,mo,dy,hr,mn", "2024,3,15,8,0"},
           {"count_date,count_hour", "2024-03-15,8"},
           {"Obs Date,Obs Time", "2024-03-15,08:00"},
           {"fecha,time", "2024-03-15,08:00"},
           {"date,hora", "2024-03-15,08:00"},
           {"year,doy,hour", "2024,75,8"},
           {"Report Date,Time Period Ending", "2024-03-15T00:00:00,08:00:00"},
           {"year,month,day,hour,utc_timestamp", "2024,3,15,8,2024-03-15T15:00:00.000Z"}}) {
    const std::string name = header;
    CHECK_MESSAGE(times(name, {value}) == "2024-03-15 08:00", name);
  }
  CHECK(times("date,travel_time", {"2024-03-15,00:01:30"}) == "2024-03-15 00:00");
  rows("date,slot,segment,speed\n2024-03-15,1,a,50\n2024-03-15,2,a,40\n");
  CHECK_SAYS(warnings, "list them in columns.time");
  CHECK(times("p,q", {"2024-03-15,08:05"}, "columns: {time: [q, p]}") == "2024-03-15 08:05");
  CHECK(times("p,q,r,s,t", {"2024,3,15,8,5"}, "columns: {time: [1, 2, 3, 4, 5]}") ==
        "2024-03-15 08:05");
  CHECK_REFUSED(times("date,time", {"2024-03-15,90", "2024-03-15,105"}), "nothing tells its unit");
  CHECK_REFUSED(times("year,q", {"2024,3"}, "columns: {time: [year, q]}"), "do not make up a time");
}

TEST_CASE_FIXTURE(Feed, "summer time goes on after 2037, and changes on the right Sundays") {
  CHECK(times("time",
              {"2040-03-25T00:30Z", "2040-03-25T01:30Z", "2040-10-27T12:00Z", "2040-10-28T12:00Z"},
              "timezone: Europe/Rome") ==
        "2040-03-25 01:30, 2040-03-25 03:30, 2040-10-27 14:00, 2040-10-28 13:00");
  CHECK(times("time", {"2051-01-05T00:00Z", "2051-07-05T00:00Z"}, "timezone: Australia/Sydney") ==
        "2051-01-05 11:00, 2051-07-05 10:00");
  CHECK(times("time", {"2040-07-05T00:00Z"}, "timezone: Asia/Tokyo") == "2040-07-05 09:00");
}

TEST_CASE_FIXTURE(Feed, "a spreadsheet's day numbers are dates, and seconds stay seconds") {
  CHECK(times("time", {"45356.29166667", "45356.29513889"}) ==
        "2024-03-05 07:00, 2024-03-05 07:05");
  CHECK(times("date", {"45356", "45357"}) == "2024-03-05 00:00, 2024-03-06 00:00");
  CHECK(times("time", {"0.333333333", "0.336805556"}, "start: 2024-03-05") ==
        "2024-03-05 08:00, 2024-03-05 08:05");
  CHECK(rows("time,a\n45356,50\n45416,40\n") == "0: 50\n60: 40\n");
}

TEST_CASE_FIXTURE(Feed, "times of day run on past midnight") {
  const std::string start = "start: 2024-03-05 23:50";
  const std::string expected = "2024-03-05 23:50, 2024-03-05 23:55, 2024-03-06 00:00";
  CHECK(times("time", {"23:50", "23:55", "00:00"}, start) == expected);
  CHECK(times("time", {"00:00", "23:55", "23:50"}, start) == expected);
  CHECK(times("time", {"23:50", "23:55", "24:00"}, start) == expected);
  CHECK(times("date,time", {"2024-03-05,25:10:00"}) == "2024-03-06 01:10");
  CHECK(rows("time,segment,speed\n23:55,a,1\n00:00,a,2\n23:55,b,3\n00:00,b,4\n") ==
        "0: 1 3\n300: 2 4\n");
  CHECK(rows("time,segment,speed\n06:00,a,1\n22:00,a,2\n05:00,a,3\n06:00,b,4\n22:00,b,5\n05:00,b,"
             "6\n") == "0: 1 4\n57600: 2 5\n82800: 3 6\n");
}

TEST_CASE_FIXTURE(Feed, "columns may be given by position, with or without a header") {
  const std::string records = "x,0,a,50\nx,60,a,40\n";
  const std::string keys = "columns: {time: 2, segment: 3, speed: 4}";
  for (const std::string above : {"", "p,q,r,s\n", "Export of Tuesday\n\n"})
    CHECK_MESSAGE(rows(above + records, keys) == "0: 50\n60: 40\n", above);
  CHECK_REFUSED(rows(records, "columns: {time: 2, segment: 3, speed: 9}"), "no column '9'");
  CHECK_REFUSED(rows("2024-03-05 08:00,a,50\n2024-03-05 09:00,a,50\n"), "columns by position");
}

TEST_CASE_FIXTURE(Feed, "a unit counts anywhere in a name, or under it") {
  for (const char* header : {"speed_mph_mean", "Avg mph", "AvgSpeedMPH", "Speed (miles/hour)",
                             "mph_speed", "speed\n,,mph", "speed\ns,-,[mi/h]"}) {
    CHECK_MESSAGE(rows(fmt::format("time,segment,{}\n0,a,50\n", header)) == "0: 80.467\n", header);
    CHECK(warnings == "");
  }
  CHECK(rows("time,a (m/s),b [mph]\n0,10,50\n") == "0: 36 80.467\n");
  CHECK(rows("time,a,b\n,m/s,km/h\n0,10,50\n") == "0: 36 50\n");
  CHECK(rows("time,segment,speed,unit\n0,a,50,mph\n") == "0: 80.467\n");
  CHECK_REFUSED(rows("time,segment,speed,unit\n0,a,50,mph\n0,b,50,km/h\n"), "different units");
  CHECK(rows("time_min,a\n0,10\n5,20\n") == "0: 10\n300: 20\n");
  CHECK_REFUSED(rows("time,segment,speed\n,,furlong/h\n0,a,50\n"), "set unit");
  CHECK_REFUSED(rows("time,segment,speed_kmh\n,,mph\n0,a,50\n"), "has another unit");
}

TEST_CASE("speeds with no unit are called out where signs are in mph") {
  Files files;
  const RoadMap map = files.tables("id,lat,lon\na,34,-118\nb,34.001,-118\n", "from,to\na,b\n");
  files.speeds(map, "time,a\n0,75\n");
  CHECK_SAYS(files.warnings, "though signs here are in mph");
  files.speeds(map, "time,a (mph)\n0,75\n");
  CHECK(files.warnings == "");
}

TEST_CASE_FIXTURE(Feed, "one bad row is left out and counted, and many refuse the file") {
  const std::string clean = rows(good_rows(30));
  for (const char* bad :
       {"1800,a,#DIV/0!", "soon,a,50", "1800,,50", "1800,a,50,7", "Total,,1500"}) {
    CHECK_MESSAGE(rows(good_rows(30) + bad) == clean, bad);
    CHECK_SAYS(warnings, "speeds:32: ");
    CHECK_SAYS(warnings, "left out 1 of 31 rows");
  }
  CHECK_REFUSED(rows(good_rows(30) + repeated("0,b,x\n", 10)),
                "speeds:32: 'x' in column 'speed' is not a number; 10 of 40 rows are bad");
  CHECK(rows("time,a,b\n0,1,2\n60,#REF!,4\n120,5,−1\n") == "0: 1 2\n60: - 4\n120: 5 -\n");
  CHECK(rows("a,b\n1,2\n3\n5,6\n7,8\n", "interval: 1min") ==
        "0: 1 2\n60: - -\n120: 5 6\n180: 7 8\n");
}

TEST_CASE_FIXTURE(Feed, "a message about a column shows the whole header") {
  const std::string others = repeated("a rather long name,", 12);
  CHECK_REFUSED(rows("time,segment," + others + "the last\n0,a" + repeated(",1", 13)),
                "name, the last'; name it with columns.speed");
}

TEST_CASE_FIXTURE(Feed, "a table may be saved as Windows' Unicode text") {
  std::string text = "\xFF\xFE";
  for (const char c : std::string("time\ta\r\n0\t50,5\r\n")) text += {c, '\0'};
  CHECK(rows(text) == "0: 50.5\n");
}

}  // namespace roadsense::test
