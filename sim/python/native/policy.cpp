// Policies written in Python, and what they are shown.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <string>

#include "sim/engine/learning/turns.hpp"
#include "sim/python/native/bindings.hpp"

namespace roadsense::python {
namespace {

using namespace nb::literals;
using View = Borrowed<const AgentView>;
using Segments = std::span<const SegmentIndex>;

/// Calls the package's `Adapter`, which has the user's object.
class PythonPolicy final : public Policy {
 public:
  PythonPolicy(nb::object adapter, Plugins& plugins)
      : plugins_(plugins),
        proposes_(nb::cast<bool>(adapter.attr("proposes"))),
        announces_(nb::cast<bool>(adapter.attr("announces"))),
        decides_to_speak_(nb::cast<bool>(adapter.attr("decides_to_speak"))),
        centralised_(nb::cast<bool>(adapter.attr("centralised"))),
        adapter_(std::move(adapter)) {}
  ~PythonPolicy() override {
    const nb::gil_scoped_acquire locked;
    adapter_.reset();
  }

  void propose(const AgentView& agent, Outbox& outbox) override {
    if (!proposes_) return;
    plugins_.call_python([&] {
      const Loan view(agent, plugins_.network(agent.network()));
      post(adapter_.attr("propose")(view.object()), outbox);
    });
  }

  Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) override {
    Walk walk;
    plugins_.call_python([&] {
      const Loan view(agent, plugins_.network(agent.network()));
      const Loan heard(inbox);
      const Loan draws(random);
      walk = nb::cast<Walk>(adapter_.attr("plan")(view.object(), heard.object(), draws.object()));
    });
    return walk;
  }

  void announce(Outbox& outbox) override {
    if (announces_) plugins_.call_python([&] { post(adapter_.attr("announce")(), outbox); });
  }

  bool speaks(const AgentView& agent) override {
    bool does = true;
    if (!decides_to_speak_) return does;
    plugins_.call_python([&] {
      const Loan view(agent, plugins_.network(agent.network()));
      does = nb::cast<bool>(adapter_.attr("speaks")(view.object()));
    });
    return does;
  }

  bool centralised() const override { return centralised_; }

 private:
  static void post(const nb::object& notes, Outbox& outbox) {
    for (const nb::handle note : notes) outbox.notes.push_back(to_note(note));
  }

  Plugins& plugins_;
  bool proposes_;
  bool announces_;
  bool decides_to_speak_;
  bool centralised_;
  nb::object adapter_;
};

Parameter to_parameter(nb::handle declared) {
  return {.name = nb::cast<std::string>(declared.attr("name")),
          .kind = static_cast<Parameter::Kind>(nb::cast<int>(declared.attr("kind"))),
          .default_value = nb::cast<double>(declared.attr("number")),
          .min = nb::cast<double>(declared.attr("lowest")),
          .max = nb::cast<double>(declared.attr("highest")),
          .default_text = nb::cast<std::string>(declared.attr("text"))};
}

nb::dict to_dict(const Settings& settings) {
  nb::dict values;
  for (const auto& [name, number] : settings) values[name.c_str()] = number;
  for (const auto& [name, text] : settings.texts) values[name.c_str()] = text;
  for (const auto& [name, list] : settings.number_lists) values[name.c_str()] = list;
  for (const auto& [name, list] : settings.text_lists) values[name.c_str()] = list;
  return values;
}

Walk to_walk(Segments segments) { return {segments.begin(), segments.end()}; }

struct Quantity {
  const char* name;
  double (*of)(const AgentView&, SegmentIndex);
  bool needs_belief;
  const char* help;
};

template <double (AgentView::*Member)(SegmentIndex) const>
double ask(const AgentView& agent, SegmentIndex s) {
  return (agent.*Member)(s);
}

constexpr Quantity kQuantities[] = {
    {"mean", ask<&AgentView::mean>, true, "The believed speed, in km/h."},
    {"variance", ask<&AgentView::variance>, true,
     "The variance of the part of the speed that lasts, in (km/h)^2."},
    {"unrest", ask<&AgentView::unrest>, true,
     "The factor by which the map widens `variance`: above 1 at the edge of a queue."},
    {"travel_time_s", ask<&AgentView::travel_time_s>, true,
     "One step, or with `motion: drive` the length over the believed speed."},
    {"usual_travel_time_s", ask<&AgentView::usual_travel_time_s>, false,
     "The travel time at the usual speed for this hour."},
    {"prior_mean", ask<&AgentView::prior_mean>, false, "The usual speed at this hour."},
    {"prior_variance", ask<&AgentView::prior_variance>, false, "The variance with no readings."},
    {"noise_variance", ask<&AgentView::noise_variance>, false,
     "The variance of one reading by this agent."},
    {"congested_below", ask<&AgentView::congested_below>, false,
     "The speed below which a segment counts as congested."},
    {"reading_chance", ask<&AgentView::reading_chance>, false,
     "How often a visit has returned a reading, by history."},
    {"weight", ask<&AgentView::weight>, false, "How much an error counts in the task."},
    {"cost", ask<&AgentView::cost>, false, "What driving a segment uses of the budget."},
    {"cost_home", ask<&AgentView::cost_home>, false,
     "What the cheapest way from a segment's end to the depot uses of the budget."},
    {"last_visit_s", [](const AgentView& a, SegmentIndex s) { return a.last_visit(s).time_s; },
     false, "The time of the last visit that the agent has heard of, or minus infinity."}};

nb::object values_of(const Quantity& quantity, const AgentView& agent, nb::handle given) {
  return by_segment(
      agent.network(), given, [&](SegmentIndex s) { return quantity.of(agent, s); },
      [&](const Walk& segments) {
        if (quantity.needs_belief) agent.prefetch(segments);
      });
}

template <std::vector<double> (AgentView::*Member)(Segments, Segments) const>
nb::object matrix_of(const View& view, nb::handle rows, nb::handle columns) {
  const AgentView& agent = view.get();
  const Walk down = to_segments(agent.network(), rows);
  const Walk across = columns.is_none() ? down : to_segments(agent.network(), columns);
  return to_array((agent.*Member)(down, across), {across.size(), down.size()}).attr("T");
}

void bind_budget(nb::module_& module) {
  using Budget = AgentView::Budget;
  nb::class_<Budget>(module, "Budget", "How far, or for how long, an agent may still drive.")
      .def_prop_ro(
          "unit", [](const Budget& b) { return b.kind == Budget::Kind::time ? "s" : "m"; },
          "'m' or 's'.")
      .def_ro("whole", &Budget::whole, "Infinite for an agent that drives for ever.")
      .def_ro("left", &Budget::left, "What is left once it has driven its present segment.")
      .def_ro("depot", &Budget::depot, "Where it must be before nothing is left, or None.")
      .def_ro("recharge_s", &Budget::recharge_s, "Infinite if it never sets out again.");
}

void bind_agent(nb::module_& module) {
  nb::class_<View> view(
      module, "AgentView",
      "All that one agent knows, for one turn. Segments are indices into its `network`.\n\n"
      "`mean`, `variance` and their like take a segment and give a number, or take several, or "
      "none for all, and give an array.");
  view.def_prop_ro(
          "id", [](const View& v) { return v.get().id(); }, "The agent's number.")
      .def_prop_ro(
          "segment", [](const View& v) { return v.get().segment(); }, "Where it is.")
      .def_prop_ro(
          "time_s", [](const View& v) { return v.get().time_s(); }, "From `time.start`.")
      .def_prop_ro(
          "step_s", [](const View& v) { return v.get().step_s(); }, "A step's length.")
      .def_prop_ro(
          "drives", [](const View& v) { return v.get().drives(); },
          "Whether it moves at the traffic's speed, and not a segment a step.")
      .def_prop_ro(
          "learns_usual_speeds", [](const View& v) { return v.get().learns_usual_speeds(); },
          "Whether `prior_mean` is a guess that it improves as it drives.")
      .def_prop_ro(
          "memory_s", [](const View& v) { return v.get().memory_s(); },
          "How long a deviation from the usual speed lasts.")
      .def_prop_ro(
          "radio_range_m", [](const View& v) { return v.get().radio_range_m(); },
          "How far its messages carry.")
      .def_prop_ro(
          "budget", [](const View& v) { return v.get().budget(); }, "Its `Budget`.")
      .def_prop_ro(
          "network", [](const View& v) { return v.network; }, "The road map.")
      .def_prop_ro(
          "remaining_walk", [](const View& v) { return to_walk(v.get().remaining_walk()); },
          "What is left of the walk that `plan` last returned.")
      .def(
          "successors",
          [](const View& v, nb::handle s) {
            const AgentView& agent = v.get();
            return to_walk(
                agent.successors(s.is_none() ? agent.segment() : to_segment(agent.network(), s)));
          },
          "segment"_a = nb::none(), "The legal moves from a segment, by default its own.")
      .def(
          "footprint",
          [](const View& v, nb::handle s) {
            return to_walk(v.get().footprint(to_segment(v.get().network(), s)));
          },
          "segment"_a, "The other segments that it reads while it is on this one.")
      .def(
          "correlated",
          [](const View& v, nb::handle s) {
            nb::dict near;
            for (const auto& other : v.get().correlated(to_segment(v.get().network(), s))) {
              near[nb::int_(other.segment)] = other.correlation;
            }
            return near;
          },
          "segment"_a, "The few segments whose speeds go most with this one's, and by how much.")
      .def(
          "was_empty",
          [](const View& v, nb::handle s) {
            return v.get().last_visit(to_segment(v.get().network(), s)).empty;
          },
          "segment"_a, "Whether the last visit that it has heard of returned no reading.")
      .def(
          "announced_visit_s",
          [](const View& v, nb::handle s, std::optional<AgentId> below) {
            return v.get().announced_visit_s(to_segment(v.get().network(), s),
                                             below.value_or(std::numeric_limits<AgentId>::max()));
          },
          "segment"_a, "below"_a = nb::none(),
          "When the announced walks of others, or of ids under `below`, reach it; else infinity.")
      .def_prop_ro(
          "team",
          [](const View& v) {
            nb::dict starts;
            for (const auto& mate : v.get().team()) starts[nb::int_(mate.id)] = mate.start;
            return starts;
          },
          "By id, the start of each agent that was sent out with its policy, itself included.")
      .def("covariance", matrix_of<&AgentView::covariance>, "rows"_a, "columns"_a = nb::none(),
           "The posterior covariance between two lists of segments, or within one.")
      .def("prior_covariance", matrix_of<&AgentView::prior_covariance>, "rows"_a,
           "columns"_a = nb::none(), "The same with no readings.")
      .def_prop_ro(
          "readings", [](const View& v) { return to_readings(v.get().readings()); },
          "The `Readings` that it made itself at this step.")
      .def("coupling", matrix_of<&AgentView::coupling>, "rows"_a, "columns"_a = nb::none(),
           "The part of `covariance` that passes through the support set.");
  for (const Quantity& quantity : kQuantities) {
    view.def(
        quantity.name,
        [&quantity](const View& v, nb::handle given) {
          return values_of(quantity, v.get(), given);
        },
        "segments"_a = nb::none(), quantity.help);
  }
}

void bind_inbox(nb::module_& module) {
  using Heard = Borrowed<const Inbox>;
  nb::class_<Heard>(module, "Heard")
      .def("walks",
           [](const Heard& heard) {
             nb::list walks;
             for (const auto& walk : heard.get().walks) {
               walks.append(nb::make_tuple(walk.sender, walk.sent_s, *walk.content));
             }
             return walks;
           })
      .def("notes", [](const Heard& heard) {
        nb::list notes;
        for (const auto& [sender, sent_s, note] : heard.get().notes) {
          notes.append(nb::make_tuple(sender, sent_s, note->topic, note->words, note->numbers));
        }
        return notes;
      });
}

void bind_random(nb::module_& module) {
  using Draws = Borrowed<Random>;
  nb::class_<Draws>(module, "Random", "An agent's own stream of draws, which the seed fixes.")
      .def(
          "uniform", [](const Draws& d) { return d.get().uniform(); }, "A number in [0, 1).")
      .def(
          "normal", [](const Draws& d) { return d.get().normal(); }, "A standard normal number.")
      .def(
          "below",
          [](const Draws& draws, std::size_t count) {
            if (count == 0) throw std::invalid_argument("there is nothing to draw from");
            return draws.get().below(count);
          },
          "count"_a, "A whole number from 0 to `count - 1`.");
}

}  // namespace

SegmentIndex to_segment(const Network& network, nb::handle given) {
  const Py_ssize_t index = PyNumber_AsSsize_t(given.ptr(), PyExc_IndexError);
  if (index == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  const std::size_t size = network.size();
  if (index >= 0 && static_cast<std::size_t>(index) < size) return index;
  throw std::out_of_range("there is no segment " + std::to_string(index) + ": the network has " +
                          std::to_string(size));
}

Walk to_segments(const Network& network, nb::handle given) {
  Walk segments(given.is_none() ? network.size() : 0);
  std::iota(segments.begin(), segments.end(), 0);
  if (given.is_none()) return segments;
  for (const nb::handle item : given) segments.push_back(to_segment(network, item));
  return segments;
}

nb::object by_segment(const Network& network, nb::handle given,
                      const std::function<double(SegmentIndex)>& of,
                      const std::function<void(const Walk&)>& prepare) {
  if (PyLong_Check(given.ptr()) || (!given.is_none() && !nb::hasattr(given, "__iter__"))) {
    return nb::float_(of(to_segment(network, given)));
  }
  const Walk segments = to_segments(network, given);
  if (prepare) prepare(segments);
  std::vector<double> values(segments.size());
  std::ranges::transform(segments, values.begin(), of);
  return to_array(std::move(values));
}

Note to_note(nb::handle note) {
  return {nb::cast<std::uint32_t>(note[0]), nb::cast<std::vector<std::uint32_t>>(note[1]),
          nb::cast<std::vector<double>>(note[2])};
}

Registry::Entry policy_entry(nb::handle entry, Plugins& plugins) {
  Registry::Entry made{.name = nb::cast<std::string>(entry.attr("name")),
                       .revision = nb::cast<std::string>(entry.attr("revision"))};
  for (const nb::handle declared : entry.attr("parameters")) {
    made.parameters.push_back(to_parameter(declared));
  }
  made.make = [entry, &plugins](const Settings& settings) {
    std::unique_ptr<Policy> policy;
    plugins.call_python([&] {
      policy = std::make_unique<PythonPolicy>(entry.attr("make")(to_dict(settings)), plugins);
    });
    return policy;
  };
  return made;
}

void bind_view(nb::module_& module) {
  bind_budget(module);
  bind_agent(module);
  bind_inbox(module);
  bind_random(module);
  module.attr("ACTIONS") = kTurnActions;
  module.attr("FEATURES") = kTurnFeatures;
  module.attr("NODES") = kGraphNodes;
  module.attr("NODE_FEATURES") = kNodeFeatures;
  module.def("describe", [](const View& view, bool as_graph) {
    const Sight sight = as_graph ? Sight::graph : Sight::turns;
    std::vector<float> table(cells_of(sight));
    describe(view.get(), sight, table);
    return to_array(std::move(table), {rows_of(sight), columns_of(sight)});
  });
  module.def("walk_for",
             [](const View& view, std::size_t action) { return walk_for(view.get(), action); });
}

}  // namespace roadsense::python
