#include "tests/support/bus_town.hpp"

#include <fmt/format.h>

#include <array>

namespace roadsense::test {

std::string bus_town_osm() {
  std::string xml = "<?xml version='1.0'?>\n<osm version='0.6'>\n";
  const auto node = [](int row, int column) { return 10 * row + column + 1; };
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 9; ++column)
      xml += fmt::format("<node id='{}' lat='45.00{}' lon='7.0{:02}'/>\n", node(row, column),
                         2 * row, 2 * column);
  }
  const std::array names{"South", "Middle", "North"};
  for (int row = 0; row < 3; ++row) {
    xml += fmt::format("<way id='{}'>", 100 + row);
    for (int column = 0; column < 9; ++column)
      xml += fmt::format("<nd ref='{}'/>", node(row, column));
    xml += fmt::format(
        "<tag k='highway' v='secondary'/><tag k='maxspeed' v='50'/><tag k='name' v='{} "
        "Street'/></way>\n",
        names[row]);
  }
  for (int column = 0; column < 9; ++column) {
    xml += fmt::format(
        "<way id='{}'><nd ref='{}'/><nd ref='{}'/><nd ref='{}'/><tag k='highway' "
        "v='residential'/></way>\n",
        200 + column, node(0, column), node(1, column), node(2, column));
  }
  return xml + "</osm>\n";
}

FeedFiles bus_town_feed() {
  return {
      {"routes.txt", "route_id,route_short_name,route_type\ns,1,3\nn,2,700\nt,T,0\n"},
      {"stops.txt",
       "stop_id,stop_lat,stop_lon\na,45,7.0005\nb,45,7.005\nc,45,7.011\nd,45,7.0155\n"
       "e,45.004,7.0005\nf,45.004,7.0155\nhall,,\n"},
      {"calendar.txt",
       "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
       "week,1,1,1,1,1,0,0,20240301,20240331\n"},
      {"calendar_dates.txt", "service_id,date,exception_type\nweek,20240305,2\n"},
      {"trips.txt",
       "route_id,service_id,trip_id,block_id,shape_id\ns,week,out,,\ns,week,back,,\ns,week,again,,"
       "\n"
       "n,week,often,,\nt,week,tram,,\n"},
      {"stop_times.txt",
       "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n"
       "out,7:00:00,7:00:00,a,1\nout,,,b,2\nout,,,c,5\nout,07:05:00,07:05:00,d,10\n"
       "back,07:15:00,07:15:00,a,2\nback,07:10:00,07:10:00,d,1\n"
       "again,07:20:00,07:20:00,a,1\nagain,07:25:00,07:25:00,d,2\n"
       "often,00:00:00,00:00:00,e,1\noften,00:04:00,00:04:00,f,2\n"
       "tram,07:00:00,07:00:00,a,1\ntram,07:09:00,07:09:00,f,2\n"},
      {"frequencies.txt",
       "trip_id,start_time,end_time,headway_secs\noften,07:00:00,07:30:00,300\n"}};
}

std::filesystem::path write_bus_town(const Scratch& folder, const FeedFiles& feed) {
  folder.write("town.osm", bus_town_osm());
  for (const auto& [name, text] : feed) folder.write("feed/" + name, text);
  return folder / "feed";
}

}  // namespace roadsense::test
