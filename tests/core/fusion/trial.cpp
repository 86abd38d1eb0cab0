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

}  // namespace

Town::Town(std::uint64_t seed, const TownOptions& options)
    : network(patchy_town(options.segments, seed)), random(seed, "readings") {
  prior.kernel = std::make_shared<PlainKernel>(network, options);
  prior.support = choose_support(*prior.kernel, options.support);
  prior.memory_s = options.memory_s;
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
    : fusion(make_fusion(town.network, town.prior, options)),
      segments_(town.network.size()),
      agents_(options.agents),
      codec_(segments_, town.prior.support.segments, precision) {}

void Trial::step(const Readings& readings, double time_s, const Channel& channel) {
  fusion->observe_until(readings, time_s);
  for (const Round round : {Round::readings, Round::summaries}) {
    sent.clear();
    for (AgentId agent = 0; agent < agents_; ++agent) {
      const auto composed = fusion->compose(agent, round);
      if (!composed) continue;
      const std::vector<std::byte> encoded = codec_.encode(*composed);
      bytes += encoded.size();
      sent.push_back(std::make_shared<Message>(codec_.decode(encoded).value()));
      fusion->sent(sent.back());
    }
    for (const SharedMessage& message : sent) {
      for (AgentId agent = 0; agent < agents_; ++agent) {
        if (!channel || channel(message, agent)) fusion->hear(agent, message);
      }
    }
  }
}

std::vector<const Belief*> Trial::beliefs() { return fusion->fuse(all_segments(agents_)); }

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
