#include "tests/core/fusion/trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/support/priors.hpp"

namespace roadsense::test {
namespace {

class PlainKernel final : public Kernel {
 public:
  PlainKernel(const Network& network, const TownOptions& options) : size_(network.size()) {
    for (SegmentIndex a = 0; a < size_; ++a) {
      for (SegmentIndex b = 0; b < size_; ++b) {
        const double d =
            distance(network.midpoint(a), network.midpoint(b)) / options.length_scale_m;
        entries_.push_back(64 * std::exp(-d * d / 2) +
                           (a == b ? options.local_sd * options.local_sd : 0));
      }
    }
  }

  std::size_t size() const override { return size_; }
  double variance(SegmentIndex s) const override { return entries_[s * size_ + s]; }
  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    auto entry = out.begin();
    for (const SegmentIndex column : columns) {
      for (const SegmentIndex row : rows) *entry++ = entries_[column * size_ + row];
    }
  }

 private:
  std::size_t size_;
  std::vector<double> entries_;
};

class ZeroProfile final : public Profile {
 public:
  PriorMoments at(SegmentIndex /*s*/, double /*time_s*/) const override { return {}; }
};

}  // namespace

Town::Town(std::uint64_t seed, const TownOptions& options)
    : network(patchy_town(options.segments, seed)), random(seed, "readings") {
  prior.kernel = std::make_shared<PlainKernel>(network, options);
  prior.profile = std::make_shared<ZeroProfile>();
  prior.support = choose_support(*prior.kernel, options.support);
  prior.time_scale_s = options.time_scale_s;
}

Readings Town::draw(std::size_t agents, double time_s, double noise_variance) {
  Readings readings(agents);
  for (auto& of_agent : readings) {
    for (std::size_t left = random.below(3); left > 0; --left) {
      of_agent.push_back({time_s, static_cast<SegmentIndex>(random.below(network.size())),
                          8 * random.normal(), noise_variance * (1 + random.uniform())});
    }
  }
  return readings;
}

Trial::Trial(const Town& town, const FusionOptions& options, Precision precision)
    : fusion(built_in_fusion(options.method)
                 .make({town.network,
                        town.prior,
                        options.agents,
                        options.window,
                        {.precision = precision,
                         .increments = options.increments,
                         .gossip = options.gossip},
                        options.step_s})),
      segments_(town.network.size()),
      codec_(town.prior, precision) {
  for (AgentId id = 0; id < options.agents; ++id) nodes.push_back(fusion->make_node(id));
}

void Trial::step(const Readings& readings, double time_s, const Channel& channel) {
  fusion->advance_to(time_s);
  for (AgentId agent = 0; agent < nodes.size(); ++agent) {
    nodes[agent]->advance_to(time_s);
    for (const Reading& reading : readings[agent]) nodes[agent]->sense(reading);
  }
  sent.clear();
  for (std::size_t round = 0; round < fusion->rounds(); ++round) {
    const std::size_t first = sent.size();
    for (AgentId agent = 0; agent < nodes.size(); ++agent) {
      auto content = nodes[agent]->compose(round, room);
      if (!content) continue;
      const std::vector<std::byte> encoded = codec_.encode({agent, time_s, std::move(*content)});
      bytes += encoded.size();
      sent.push_back(std::make_shared<Message>(codec_.decode(encoded).value()));
      nodes[agent]->sent(sent.back(), round);
    }
    for (const SharedMessage& message : std::span(sent).subspan(first)) {
      for (AgentId agent = 0; agent < nodes.size(); ++agent) {
        if (agent == message->origin) continue;
        if (!channel || channel(message, agent)) nodes[agent]->hear(message);
      }
    }
  }
}

std::vector<const Belief*> Trial::beliefs() {
  std::vector<const Belief*> beliefs;
  beliefs.reserve(nodes.size());
  for (const auto& node : nodes) beliefs.push_back(&node->belief());
  return beliefs;
}

std::vector<Map> Trial::maps() {
  std::vector<Map> maps;
  for (const Belief* belief : beliefs()) maps.push_back(whole_map(*belief, segments_));
  return maps;
}

double gap(const std::vector<Map>& a, const std::vector<Map>& b) {
  double largest = 0;
  for (std::size_t agent = 0; agent < a.size(); ++agent) {
    for (std::size_t s = 0; s < a[agent].size(); ++s) {
      const Estimate other = b.at(agent).at(s);
      for (const double difference :
           {a[agent][s].mean - other.mean, a[agent][s].variance - other.variance}) {
        if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
        largest = std::max(largest, std::abs(difference));
      }
    }
  }
  return largest;
}

}  // namespace roadsense::test
