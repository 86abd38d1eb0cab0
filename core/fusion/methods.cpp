#include "core/fusion/methods.hpp"

#include <stdexcept>

#include "core/base/parallel.hpp"

namespace roadsense {

std::span<const FusionMethod> built_in_fusion() {
  using namespace fusion;
  using enum FusionMethod::Offline;
  const auto blocks = [](BlockProtocol protocol, FusionMethod method) {
    method.make = [=](const FusionSetting& setting) { return make_blocks(setting, protocol); };
    method.least_bytes = [=](const FusionLoad& load) {
      return least_bytes_of_blocks(load, protocol);
    };
    method.has_support = true;
    method.has_increments = protocol.shares_summaries;
    return method;
  };
  const auto refitted = [](Refitted way, FusionMethod method) {
    method.make = [=](const FusionSetting& setting) { return make_refitted(setting, way); };
    method.least_bytes = [=](const FusionLoad& load) { return least_bytes_of_refitted(load, way); };
    method.central = method.has_support = true;
    return method;
  };
  static const std::vector<FusionMethod> methods{
      {.name = "d2fas-district",
       .make = make_summaries,
       .least_bytes = least_bytes_of_summaries,
       .offline = one_node,
       .carries_trails = true,
       .learns = true},
      blocks({.shares_summaries = true},
             {.name = "d2fas-plus", .offline = summaries_and_own, .blocks_by_agent = true}),
      blocks({.shares_summaries = true, .uses_own_block = false},
             {.name = "d2fas", .offline = summaries, .blocks_by_agent = true}),
      blocks({.shares_summaries = true, .by_place = true},
             {.name = "regional", .offline = summaries_by_place}),
      blocks({}, {.name = "local", .blocks_by_agent = true}),
      {.name = "raw",
       .make = make_raw,
       .least_bytes = least_bytes_of_raw,
       .offline = one_node,
       .carries_trails = true,
       .learns = true},
      {.name = "full",
       .make = make_kalman,
       .least_bytes = least_bytes_of_kalman,
       .central = true,
       .learns = true},
      refitted(Refitted::pitc, {.name = "pitc", .blocks_by_agent = true}),
      refitted(Refitted::pic, {.name = "pic", .blocks_by_agent = true}),
      refitted(Refitted::sod, {.name = "sod"})};
  return methods;
}

const FusionMethod& built_in_fusion(std::string_view name) {
  for (const FusionMethod& method : built_in_fusion()) {
    if (method.name == name) return method;
  }
  throw std::out_of_range("there is no fusion method '" + std::string(name) + "'");
}

void exchange_among_all(FleetFusion& fleet, std::span<FusionNode* const> nodes,
                        std::span<const std::vector<Reading>> readings, double time_s,
                        bool first_only) {
  fleet.advance_to(time_s);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i]->advance_to(time_s);
    for (const Reading& reading : readings[i]) nodes[i]->sense(reading);
  }
  const std::size_t rounds = first_only ? 1 : fleet.rounds();
  for (std::size_t round = 0; nodes.size() > 1 && round < rounds; ++round) {
    for (AgentId from = first_only ? 1 : 0; from < nodes.size(); ++from) {
      auto content = nodes[from]->compose(round, kNoBudget);
      if (!content) continue;
      const auto message = std::make_shared<Message>(Message{from, time_s, std::move(*content)});
      nodes[from]->sent(message, round);
      for (FusionNode* to : nodes.first(first_only ? 1 : nodes.size())) {
        if (to != nodes[from]) to->hear(message);
      }
    }
  }
}

std::vector<const Belief*> beliefs_of(std::span<FusionNode* const> nodes) {
  if (nodes.empty()) return {};
  // The first does the work that all share, and needs the threads for it.
  std::vector<const Belief*> beliefs(nodes.size(), &nodes.front()->belief());
  parallel_for(nodes.size() - 1, [&](std::size_t i) { beliefs[i + 1] = &nodes[i + 1]->belief(); });
  return beliefs;
}

}  // namespace roadsense
