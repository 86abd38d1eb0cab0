#include "tests/sim/sumo/grid_town.hpp"

#include <doctest/doctest.h>

#include "tests/support/program.hpp"

namespace roadsense::test {

GridTown::GridTown(const std::string& options, const std::string& routes) {
  static const std::string network = [] {
    const Scratch folder;
    REQUIRE(run_program({"netgenerate", "--grid", "--grid.number", "4", "--grid.length", "200",
                         "--tls.set", "B1,C2", "-o", folder / "net.xml"})
                .status == 0);
    return read_file(folder / "net.xml");
  }();
  write("grid town.net.xml", network);
  write("town.rou.xml", R"(<routes>
  <vType id="car"/> <vType id="van" vClass="delivery"/>
  <flow id="east" type="car" end="1200" period="10"><route edges="A1B1 B1C1 C1D1"/></flow>
  <flow id="north" type="car" end="1200" period="15"><route edges="C0C1 C1C2 C2C3"/></flow>
  <flow id="west" type="van" end="1200" period="40"><route edges="D2C2 C2B2 B2A2"/></flow>)" +
                            routes + "</routes>");
  write("town.sumocfg", R"(<configuration>
  <input><net-file value="grid%20town.net.xml"/><route-files value="town.rou.xml"/></input>
  <end value="0:20:00"/><xml-validation value="never"/>)" +
                            options + "</configuration>");
}

Simulation GridTown::simulation(Simulation::Overrides changes) const {
  changes.insert(changes.begin(), {{"time.step", "15s"},
                                   {"fusion", "local"},
                                   {"model.learn", "false"},
                                   {"fleet", "{agents: 1, policy: stationary}"}});
  return Simulation(config(), changes);
}

}  // namespace roadsense::test
