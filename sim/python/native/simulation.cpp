// A run that Python steps.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "core/base/step_time.hpp"
#include "sim/app/use_case.hpp"
#include "sim/engine/observer.hpp"
#include "sim/io/network/read_network.hpp"
#include "sim/python/native/bindings.hpp"
#include "sim/python/native/turns.hpp"
#include "sim/render/map/map_picture.hpp"

namespace roadsense::python {
namespace {

using Moves = std::map<AgentId, Walk>;

Scenario load(const nb::bytes& scenario, const std::vector<nb::bytes>& set,
              const Policies& policies) {
  ScenarioRequest arguments{scenario.c_str()};
  for (const nb::bytes& pair : set) arguments.set.emplace_back(pair.c_str());
  return arguments.load(policies.registry());
}

nb::dict network_of(const nb::bytes& scenario, const std::vector<nb::bytes>& set, nb::list entries,
                    nb::handle warnings) {
  Policies policies(std::move(entries), Policies::Fault::ends_call);
  const NetworkOptions options = load(scenario, set, policies).network;
  std::unique_ptr<RoadMap> map;
  policies.call_engine(
      [&] { map = std::make_unique<RoadMap>(read_network(options, collect_warnings(warnings))); });
  return network_arrays(map->network);
}

nb::tuple to_arrays(Field field) {
  return nb::make_tuple(to_array(std::move(field.mean)), to_array(std::move(field.sd)));
}

/// Lets Python reach a Simulation safely: its steps run without the GIL, and its views are on loan.
class BoundSimulation {
 public:
  /// No `threads` is one a processor.
  BoundSimulation(const nb::bytes& scenario, const std::vector<nb::bytes>& set, nb::list entries,
                  nb::handle warnings, std::optional<int> threads, bool scored)
      : policies_(std::move(entries), Policies::Fault::ends_call),
        arena_(threads.value_or(+tbb::task_arena::automatic)),
        scored_(scored) {
    const Scenario loaded = load(scenario, set, policies_);
    work([&] {
      simulation_.emplace(SetupCache().prepare(loaded, collect_warnings(warnings)),
                          policies_.registry());
    });
    if (!scored) simulation_->skip_scoring();
  }

  void reset(std::uint64_t seed) {
    change([&] { simulation_->reset(seed); });
  }

  bool observe() {
    bool went_on = false;
    change([&] { went_on = simulation_->observe(); });
    return went_on;
  }

  void act(const Moves& moves) {
    change([&] { simulation_->act(moves); });
  }

  bool step() {
    bool went_on = false;
    change([&] { went_on = simulation_->step(); });
    return went_on;
  }

  /// Acts and observes. Returns a reward for each of `agents`, which is 0 for one that fails.
  std::vector<double> take_turns(const std::vector<AgentId>& agents,
                                 const std::vector<std::size_t>& actions, bool by_error,
                                 std::size_t reward_segments) {
    std::vector<double> rewards(agents.size());
    change([&] {
      Moves moves;
      std::vector<EarlierBelief> earlier;
      for (std::size_t i = 0; i < agents.size(); ++i) {
        const AgentView& agent = simulation_->view(agents[i]);
        moves[agents[i]] = walk_for(agent, actions.at(i));
        earlier.emplace_back(agent, moves[agents[i]], reward_segments);
      }
      simulation_->act(moves);
      simulation_->observe();
      const Snapshot& step = simulation_->snapshot();
      for (std::size_t i = 0; i < agents.size(); ++i) {
        if (!step.agents[agents[i]].alive) continue;
        const AgentView& now = simulation_->view(agents[i]);
        rewards[i] =
            by_error ? earlier[i].error_removed(now, step.truth) : earlier[i].variance_removed(now);
      }
    });
    return rewards;
  }

  nb::object describe(const std::vector<AgentId>& agents) {
    constexpr std::size_t kCells = kActions * kFeatures;
    std::vector<float> tables(agents.size() * kCells);
    views_.clear();
    work([&] {
      for (std::size_t i = 0; i < agents.size(); ++i) {
        describe_turns(simulation_->view(agents[i]), std::span(tables).subspan(i * kCells, kCells));
      }
    });
    return to_array(std::move(tables), {agents.size(), kActions, kFeatures});
  }

  nb::object view(AgentId agent) {
    return views_.emplace_back(idle().view(agent), network()).object();
  }

  nb::object network() { return policies_.network(idle().setup().map->network); }
  std::uint64_t seed() { return idle().setup().scenario.seed; }
  bool finished() { return idle().finished(); }
  std::size_t planned_steps() { return idle().planned_steps(); }
  double time_s() { return idle().snapshot().time_s; }
  nb::tuple field() { return to_arrays(scored().field); }
  nb::object truth() { return to_array(idle().snapshot().truth); }

  nb::tuple belief(AgentId agent) {
    Field field;
    work([&] { field = simulation_->belief(agent); });
    if (field.mean.empty()) throw InputError("there is no working agent " + std::to_string(agent));
    return to_arrays(std::move(field));
  }

  auto positions() { return idle().positions(); }

  nb::dict summary() {
    nb::dict named;
    for (const Figure& figure : idle().outcome().figures) named[figure.name.c_str()] = figure.value;
    return named;
  }

  nb::bytes picture() {
    const Layer layer = congestion_layer("Predicted speed", scored().field.mean,
                                         simulation_->setup().free_flow_kmh);
    std::string png;
    work([&] {
      png = map_picture(simulation_->setup().map->network, layer,
                        {simulation_->setup().scenario.name});
    });
    return nb::bytes(png.data(), png.size());
  }

  /// For each agent that is there or will join: its group's name, and whether that group follows
  /// a trace, or a policy of its own.
  nb::list roster() {
    const Scenario& scenario = idle().setup().scenario;
    nb::list agents;
    const auto add = [&](const FleetGroup& group) {
      agents.append(nb::make_tuple(group.name, group.follows_file(), group.policy.has_value()));
    };
    for (const FleetGroup& group : scenario.fleet) {
      for (std::size_t i = 0; i < group.agents && !group.is_share_of_traffic(); ++i) add(group);
    }
    std::multimap<double, std::string> joins;
    for (const Event& happening : scenario.events) {
      const auto* join = std::get_if<event::Join>(&happening.action);
      const double step = steps_before(happening.at_s, scenario.time.step_s);
      if (join != nullptr) joins.emplace(step, join->group);
    }
    for (const auto& join : joins) {
      add(*std::find_if(scenario.fleet.begin(), scenario.fleet.end(), [&](const FleetGroup& group) {
        return group.is_steered() && (join.second.empty() || group.name == join.second);
      }));
    }
    return agents;
  }

 private:
  /// While the GIL is released, neither another thread nor a policy may reach the simulation.
  Simulation& idle() {
    if (busy_) throw std::runtime_error("the simulation is in the middle of a step");
    return *simulation_;
  }

  void work(const std::function<void()>& job) {
    if (simulation_) idle();
    busy_ = true;
    try {
      policies_.call_engine([&] { arena_.execute(job); });
    } catch (...) {
      busy_ = false;
      throw;
    }
    busy_ = false;
  }

  void change(const std::function<void()>& job) {
    idle();
    views_.clear();
    work(job);
  }

  const Snapshot& scored() {
    if (!scored_) throw std::runtime_error("the fleet's map is made only with score=True");
    return idle().snapshot();
  }

  Policies policies_;
  tbb::task_arena arena_;
  bool scored_;
  std::optional<Simulation> simulation_;
  std::list<Loan<const AgentView>> views_;
  bool busy_ = false;
};

}  // namespace

void bind_simulation(nb::module_& module) {
  using namespace nb::literals;
  module.def("network_of", network_of);
  nb::class_<BoundSimulation>(module, "Simulation")
      .def(nb::init<const nb::bytes&, const std::vector<nb::bytes>&, nb::list, nb::handle,
                    std::optional<int>, bool>(),
           "scenario"_a, "set"_a, "entries"_a, "warnings"_a, "threads"_a.none(), "scored"_a)
      .def("reset", &BoundSimulation::reset)
      .def("observe", &BoundSimulation::observe)
      .def("act", &BoundSimulation::act)
      .def("step", &BoundSimulation::step)
      .def("take_turns", &BoundSimulation::take_turns)
      .def("describe", &BoundSimulation::describe)
      .def("view", &BoundSimulation::view)
      .def("network", &BoundSimulation::network)
      .def("seed", &BoundSimulation::seed)
      .def("finished", &BoundSimulation::finished)
      .def("planned_steps", &BoundSimulation::planned_steps)
      .def("time_s", &BoundSimulation::time_s)
      .def("field", &BoundSimulation::field)
      .def("truth", &BoundSimulation::truth)
      .def("belief", &BoundSimulation::belief)
      .def("positions", &BoundSimulation::positions)
      .def("summary", &BoundSimulation::summary)
      .def("picture", &BoundSimulation::picture)
      .def("roster", &BoundSimulation::roster);
}

}  // namespace roadsense::python
