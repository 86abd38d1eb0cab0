#pragma once

#include <vector>

#include "sim/io/text/xml.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense::test {

/// How far the truth lies from each interval of SUMO's edgeData, in km/h, on the roads where
/// vehicles drove at least the road's length. The traffic must have SUMO's seed and average over an
/// interval.
inline std::vector<double> gaps_to_edge_data(TrafficSource& traffic, const Network& network,
                                             const std::filesystem::path& file) {
  std::vector<double> gaps;
  std::span<const double> truth;
  read_xml(file, {[&](const XmlElement& element) {
             if (element.name() == "interval") truth = traffic.advance_to(element.number("end"));
             if (element.name() != "edge" || !element.find("speed")) return;
             const auto s = network.find(element.text("id"));
             const double speed = element.number("speed");
             if (s && speed * element.number("sampledSeconds") >= network.segment(*s).length_m)
               gaps.push_back(std::abs(truth[*s] - 3.6 * speed));
           }});
  return gaps;
}

}  // namespace roadsense::test
