// A run that Python steps.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <string>

#include "sim/engine/learning/episode.hpp"
#include "sim/engine/learning/turns.hpp"
#include "sim/io/network/read_network.hpp"
#include "sim/python/native/bindings.hpp"
#include "sim/python/native/worker.hpp"
#include "sim/render/map/map_picture.hpp"
#include "sim/render/map/scene_info.hpp"

namespace roadsense::python {
namespace {

using Moves = std::map<AgentId, Walk>;

nb::dict network_of(const nb::bytes& scenario, const std::vector<nb::bytes>& set, nb::list entries,
                    nb::handle warnings) {
  SharedSetups setups(std::move(entries));
  const NetworkOptions options = setups.load(scenario, set).network;
  std::unique_ptr<RoadMap> map;
  setups.plugins.call_engine(
      [&] { map = std::make_unique<RoadMap>(read_network(options, collect_warnings(warnings))); });
  return network_arrays(map->network);
}

/// `source` is a list of entries, or an earlier result whose data, model and entries are shared.
Prepared prepare(const nb::bytes& scenario, const std::vector<nb::bytes>& set, nb::handle source,
                 nb::handle warnings, std::optional<int> threads) {
  Prepared made{nb::isinstance<Prepared>(source)
                    ? nb::cast<Prepared&>(source).setups
                    : std::make_shared<SharedSetups>(nb::cast<nb::list>(source))};
  const Scenario loaded = made.setups->load(scenario, set);
  Worker(made.setups, threads).run([&] {
    made.setup = made.setups->cache.prepare(loaded, collect_warnings(warnings));
  });
  return made;
}

nb::list roster(const Prepared& prepared) {
  nb::list agents;
  for (const RosterEntry& agent : roster_of(prepared.setup->scenario)) {
    agents.append(nb::make_tuple(agent.group, agent.is_steered, agent.has_own_policy));
  }
  return agents;
}

nb::tuple to_arrays(Field field) {
  return nb::make_tuple(to_array(std::move(field.mean)), to_array(std::move(field.sd)));
}

/// Lets Python reach a Simulation safely: its steps run without the GIL, and its views are on loan.
class BoundSimulation {
 public:
  BoundSimulation(const Prepared& prepared, std::optional<std::uint64_t> seed,
                  std::optional<int> threads, bool scored)
      : worker_(prepared.setups, threads), scored_(scored) {
    auto seeded = std::make_shared<Setup>(*prepared.setup);
    if (seed) seeded->scenario.seed = *seed;
    worker_.run([&] {
      simulation_ = std::make_unique<Simulation>(seeded, prepared.setups->plugins.registry());
    });
    if (!scored) simulation_->skip_scoring();
  }

  /// A copy. It is no copy constructor, since it takes long and may throw.
  explicit BoundSimulation(BoundSimulation* original)
      : worker_(original->worker_.setups(), original->worker_.threads()),
        scored_(original->scored_) {
    original->worker_.run(
        [&] { simulation_ = std::make_unique<Simulation>(original->simulation_->copy()); });
  }

  void reset(std::uint64_t seed) {
    change([&] { simulation_->reset(seed); });
  }

  bool observe() {
    bool went_on = false;
    change([&] { went_on = simulation_->observe(); });
    return went_on;
  }

  void act(const Moves& moves, const std::set<AgentId>& silent) {
    change([&] { simulation_->act(moves, silent); });
  }

  bool step() {
    bool went_on = false;
    change([&] { went_on = simulation_->step(); });
    return went_on;
  }

  void begin_episode(const EpisodeRules& rules) {
    change([&] { rules.begin(*simulation_); });
  }

  /// For each learner, its rewards by variance, by error and of the team.
  nb::list take_turns(const EpisodeRules& rules, const std::vector<std::size_t>& actions) {
    if (actions.size() != rules.learners.size())
      throw std::invalid_argument("each learner needs an action");
    std::vector<Reward> rewards;
    change([&] { rewards = rules.step(*simulation_, actions); });
    nb::list earned;
    for (const Reward& reward : rewards)
      earned.append(nb::make_tuple(reward.variance, reward.error, reward.team));
    return earned;
  }

  auto working(const EpisodeRules& rules) { return rules.working(idle()); }

  nb::object tables(const std::vector<AgentId>& agents, bool as_graph) {
    const Sight sight = as_graph ? Sight::graph : Sight::turns;
    std::vector<float> cells(agents.size() * cells_of(sight));
    change([&] {
      for (std::size_t i = 0; i < agents.size(); ++i) {
        describe(simulation_->view(agents[i]), sight,
                 std::span(cells).subspan(i * cells_of(sight)));
      }
    });
    return to_array(std::move(cells), {agents.size(), rows_of(sight), columns_of(sight)});
  }

  nb::object view(AgentId agent) {
    return views_.emplace_back(idle().view(agent), network()).object();
  }

  nb::object network() { return worker_.setups()->plugins.network(idle().setup().map->network); }
  std::uint64_t seed() { return idle().setup().scenario.seed; }
  bool finished() { return idle().finished(); }
  std::size_t planned_steps() { return idle().planned_steps(); }
  double time_s() { return idle().snapshot().time_s; }
  nb::tuple field() { return to_arrays(scored().field); }
  nb::object truth() { return to_array(idle().snapshot().truth); }

  nb::object last_visit_s() { return to_array(idle().snapshot().last_visit_s); }
  nb::object free_flow_kmh() { return to_array(idle().setup().free_flow_kmh); }

  nb::tuple belief(AgentId agent) {
    Field field;
    worker_.run([&] { field = simulation_->belief(agent); });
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
    worker_.run([&] {
      png = map_picture(simulation_->setup().map->network, layer,
                        {simulation_->setup().scenario.name});
    });
    return nb::bytes(png.data(), png.size());
  }

  /// The true speeds and the agents, as Picture::pixels.
  nb::bytes frame(int width, int height) {
    const Setup& setup = idle().setup();
    const Layer layer = congestion_layer("True speed", simulation_->truth(), setup.free_flow_kmh);
    PictureOptions options{clock_of(setup).clock_at(time_s()), width, height};
    for (const auto& [id, segment] : positions())
      options.pins.push_back({segment, std::to_string(id)});
    std::string pixels;
    worker_.run([&] { pixels = map_pixels(setup.map->network, layer, options); });
    return nb::bytes(pixels.data(), pixels.size());
  }

 private:
  Simulation& idle() {
    worker_.require_idle();
    return *simulation_;
  }

  void change(const std::function<void()>& job) {
    worker_.require_idle();
    views_.clear();
    worker_.run(job);
  }

  const Snapshot& scored() {
    if (!scored_) throw std::runtime_error("the fleet's map is made only with score=True");
    return idle().snapshot();
  }

  Worker worker_;
  bool scored_;
  std::unique_ptr<Simulation> simulation_;
  std::list<Loan<const AgentView>> views_;
};

}  // namespace

void bind_simulation(nb::module_& module) {
  using namespace nb::literals;
  module.def("network_of", network_of);
  nb::class_<Prepared>(module, "Prepared", nb::is_weak_referenceable())
      .def("roster", roster)
      .def("segments", [](const Prepared& p) { return p.setup->map->network.size(); });
  module.def("prepare", prepare, "scenario"_a, "set"_a, "source"_a, "warnings"_a,
             "threads"_a.none());
  nb::class_<EpisodeRules>(module, "EpisodeRules")
      .def(nb::init<std::vector<std::size_t>, std::size_t, bool>());
  nb::class_<BoundSimulation>(module, "Simulation")
      .def(nb::init<const Prepared&, std::optional<std::uint64_t>, std::optional<int>, bool>(),
           "prepared"_a, "seed"_a.none(), "threads"_a.none(), "scored"_a)
      .def("copy", [](BoundSimulation& original) { return new BoundSimulation(&original); })
      .def("reset", &BoundSimulation::reset)
      .def("observe", &BoundSimulation::observe)
      .def("act", &BoundSimulation::act)
      .def("step", &BoundSimulation::step)
      .def("take_turns", &BoundSimulation::take_turns)
      .def("begin_episode", &BoundSimulation::begin_episode)
      .def("working", &BoundSimulation::working)
      .def("tables", &BoundSimulation::tables)
      .def("last_visit_s", &BoundSimulation::last_visit_s)
      .def("free_flow_kmh", &BoundSimulation::free_flow_kmh)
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
      .def("frame", &BoundSimulation::frame);
}

}  // namespace roadsense::python
