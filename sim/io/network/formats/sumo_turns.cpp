#include "sim/io/network/formats/sumo_turns.hpp"

#include <algorithm>

#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"

namespace roadsense {
namespace {

/// Drivers start a moment after green begins, and use the first moment of yellow.
constexpr double kGreenLagS = 1;

Control control_of_state(std::string_view state) {
  if (state == "=") return Control::equal;
  if (state == "s" || state == "w") return Control::stop;
  return state == "m" || state == "o" ? Control::give_way : Control::priority;
}

/// 0 where it is missing or makes no sense: a network is of use without these.
double amount_of(const XmlElement& element, std::string_view name) {
  constexpr double kMost = 1e6;
  const double value = parse_number(element.find(name).value_or("")).value_or(0);
  return std::abs(value) < kMost ? value : 0;
}

}  // namespace

void SumoTurns::note(const XmlElement& element) {
  const std::string_view name = element.name();
  const auto text = [&](std::string_view key) {
    return std::string(element.find(key).value_or(""));
  };
  if (name == "tlLogic") {
    program_ = &(programs_[text("id")] = {amount_of(element, "offset")});
  } else if (name == "phase" && program_ != nullptr && amount_of(element, "duration") >= 0.1) {
    program_->phases.emplace_back(amount_of(element, "duration"), text("state"));
  } else if (name == "lane" && text("id").starts_with(':')) {
    inner_lanes_[text("id")] = {std::max(amount_of(element, "length"), 0.0),
                                kKmhInMetrePerSecond * amount_of(element, "speed")};
  } else if (name == "connection" && text("from").starts_with(':')) {
    inner_lanes_[text("from") + '_' + text("fromLane")].next = text("via");
  }
}

void SumoTurns::add(const XmlElement& connection, std::size_t lane) {
  const std::pair ends(connection.text("from"), connection.text("to"));
  const Control control = control_of_state(connection.find("state").value_or(""));
  Connections& all =
      turns_.try_emplace(ends, Connections{{ends.first, ends.second, 0, control}}).first->second;
  all.turn.control = std::min(all.turn.control, control);
  if (lane < 32) all.turn.lanes |= 1U << lane;
  all.via = connection.find("via").value_or("");
  if (!connection.find("tl") || amount_of(connection, "linkIndex") < 0) return;
  all.program = connection.text("tl");
  all.places_in_program.push_back(static_cast<std::size_t>(amount_of(connection, "linkIndex")));
}

SignalPlan SumoTurns::plan_of(const Program& program, const std::vector<std::size_t>& places) {
  SignalPlan plan{.offset_s = program.offset_s + kGreenLagS};
  for (const auto& phase : program.phases) {
    const auto shows = [&](std::string_view letters) {
      return std::ranges::any_of(places, [&](std::size_t place) {
        return place < phase.second.size() &&
               letters.find(phase.second[place]) != std::string_view::npos;
      });
    };
    const SignalPlan::Green green{plan.cycle_s, plan.cycle_s + phase.first, !shows("GO")};
    plan.cycle_s = green.until_s;
    if (!shows("GOgos")) continue;
    if (!plan.greens.empty() && plan.greens.back().until_s == green.from_s &&
        plan.greens.back().gives_way == green.gives_way) {
      plan.greens.back().until_s = green.until_s;
    } else {
      plan.greens.push_back(green);
    }
  }
  return plan;
}

std::vector<StatedTurn> SumoTurns::finish() const {
  std::vector<StatedTurn> turns;
  for (const auto& [ends, all] : turns_) {
    StatedTurn& turn = turns.emplace_back(all.turn);
    // A turn that waits inside its junction has two lanes there.
    auto lane = inner_lanes_.find(all.via);
    for (int part = 0; part < 2 && lane != inner_lanes_.end(); ++part) {
      turn.length_m += lane->second.length_m;
      turn.speed_kmh = lane->second.speed_kmh;
      lane = inner_lanes_.find(lane->second.next);
    }
    // A level crossing names a program that does not exist.
    if (const auto program = programs_.find(all.program);
        !all.program.empty() && program != programs_.end()) {
      turn.control = Control::signal;
      turn.signal = plan_of(program->second, all.places_in_program);
    } else if (!all.program.empty()) {
      turn.control = Control::priority;
    }
  }
  return turns;
}

}  // namespace roadsense
