#include "core/fusion/fleet_map.hpp"

#include <algorithm>
#include <array>

#include "core/base/parallel.hpp"
#include "core/model/learning/learned_model.hpp"
#include "core/model/tuning.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

// Segments are asked for in panels whose features stay in the processor's cache.
constexpr std::size_t kPanel = 128;
constexpr std::size_t kAnswers = 2;
constexpr std::size_t kOldestHandicap = 12;

/// The agents that answer for one segment.
struct Answerers {
  std::array<AgentId, kAnswers> agents{};
  std::size_t count = 0;

  bool admit(AgentId agent) {
    const AgentId* first = agents.data();
    if (count == kAnswers || std::find(first, first + count, agent) != first + count) return false;
    agents[count++] = agent;
    return true;
  }
};

}  // namespace

Map whole_map(const Belief& belief, std::size_t segments) {
  belief.prepare_whole_map();
  const std::vector<SegmentIndex> all = all_segments(segments);
  Map map(segments);
  parallel_runs(segments, kPanel, [&](std::size_t first, std::size_t count) {
    std::ranges::copy(belief.estimates({&all[first], count}), &map[first]);
  });
  return map;
}

std::vector<std::vector<SegmentIndex>> share_out(const Network& network, const Prior& prior,
                                                 std::span<const std::vector<Residual>> readings,
                                                 double time_s) {
  using Claim = std::pair<SegmentIndex, AgentId>;
  std::array<std::vector<Claim>, kOldestHandicap + 1> starting_at;
  for (AgentId agent = 0; agent < readings.size(); ++agent) {
    for (const Residual& reading : readings[agent]) {
      const double handicap =
          kModel.age.links_per_scale * (time_s - reading.time_s) / prior.time_scale_s;
      starting_at[static_cast<std::size_t>(std::clamp<double>(handicap, 0, kOldestHandicap))]
          .emplace_back(reading.segment, agent);
    }
  }

  std::vector<Answerers> answerers(network.size());
  // A node is a segment's first or second answerer. After those comes a chain of nodes, one for
  // each handicap, which lets the readings with that handicap join the search when it has come so
  // far.
  const std::size_t chain = kAnswers * network.size();
  GraphSearch search(chain + starting_at.size());
  search.offer(chain, 0);
  search.breadth_first([&](std::uint32_t node, double links) {
    const auto claim = [&](SegmentIndex s, AgentId agent) {
      if (answerers[s].admit(agent)) search.offer(kAnswers * s + answerers[s].count - 1, links + 1);
    };
    if (node >= chain) {
      if (node < chain + kOldestHandicap) search.offer(node + 1, links + 1);
      for (const Claim& start : starting_at[node - chain]) claim(start.first, start.second);
      return;
    }
    const AgentId agent = answerers[node / kAnswers].agents[node % kAnswers];
    for (const SegmentIndex s : network.successors(node / kAnswers)) claim(s, agent);
    for (const SegmentIndex s : network.predecessors(node / kAnswers)) claim(s, agent);
  });

  std::vector<std::vector<SegmentIndex>> shares(readings.size());
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    Answerers& of_segment = answerers[s];
    if (of_segment.count == 0) of_segment.admit(0);
    for (std::size_t i = 0; i < of_segment.count; ++i) shares[of_segment.agents[i]].push_back(s);
  }
  return shares;
}

Map map_from_shares(std::span<const Belief* const> beliefs,
                    std::span<const std::vector<SegmentIndex>> shares, std::size_t segments) {
  std::vector<Map> answers(beliefs.size());
  // Shares differ much in size, so threads take panels and not whole shares.
  std::vector<std::pair<std::size_t, std::size_t>> panels;
  for (std::size_t i = 0; i < beliefs.size(); ++i) {
    answers[i].resize(shares[i].size());
    for (std::size_t first = 0; first < shares[i].size(); first += kPanel) {
      panels.emplace_back(i, first);
    }
  }
  parallel_for(panels.size(), [&](std::size_t panel) {
    const auto [i, first] = panels[panel];
    const Map part = beliefs[i]->estimates(
        std::span(shares[i]).subspan(first, std::min(kPanel, shares[i].size() - first)));
    std::copy(part.begin(), part.end(), &answers[i][first]);
  });
  Map map(segments, kUnanswered);
  for (std::size_t i = 0; i < beliefs.size(); ++i) {
    for (std::size_t j = 0; j < shares[i].size(); ++j) keep_surer(map[shares[i][j]], answers[i][j]);
  }
  return map;
}

void forecast(Map& map, const Prior& prior, const Belief* source, double lapse_s) {
  const LearnedModel* learned = source != nullptr ? source->learned() : nullptr;
  const Prior& used = learned != nullptr ? learned->prior() : prior;
  const double rho = persistence(used, lapse_s);
  for (SegmentIndex s = 0; s < map.size(); ++s) {
    map[s].mean = rho * map[s].mean + (learned != nullptr ? (1 - rho) * learned->usual(s) : 0);
    map[s].variance = rho * rho * map[s].variance + (1 - rho * rho) * used.kernel->variance(s);
  }
}

std::vector<PriorMoments> prior_moments_at(const Prior& prior, double time_s) {
  std::vector<PriorMoments> moments(prior.kernel->size());
  parallel_each(moments.size(), [&](SegmentIndex s) { moments[s] = prior.profile->at(s, time_s); });
  return moments;
}

Field to_field(const Map& map, std::span<const PriorMoments> moments, const Belief* source,
               Belief::Segments segments) {
  const LearnedModel* learned = source != nullptr ? source->learned() : nullptr;
  Field field{std::vector<double>(map.size()), std::vector<double>(map.size())};
  parallel_each(map.size(), [&](SegmentIndex i) {
    const SegmentIndex s = segments.empty() ? i : segments[i];
    const PriorMoments at = learned != nullptr ? learned->moments(s, moments[i]) : moments[i];
    field.mean[i] = speed_of(moments[i], map[i].mean);
    const double variance =
        at.scale * at.scale * map[i].variance + at.nugget_sd_kmh * at.nugget_sd_kmh;
    field.sd[i] = std::sqrt(at.variance_factor * variance_inflation(at, field.mean[i]) * variance);
  });
  return field;
}

}  // namespace roadsense
