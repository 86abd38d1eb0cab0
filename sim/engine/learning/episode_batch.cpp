#include "sim/engine/learning/episode_batch.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/base/parallel.hpp"
#include "sim/engine/learning/day_pool.hpp"

namespace roadsense {

EpisodeBatch::EpisodeBatch(const std::shared_ptr<const Setup>& setup, const Registry& registry,
                           Options options)
    : setup_(setup), registry_(registry), options_(std::move(options)), copies_(options_.copies) {
  if (options_.days > 0) traffic_ = pool_of_days(*setup, options_.days);
}

EpisodeBatch::Frame EpisodeBatch::blank_frame() const {
  const std::size_t agents = copies_.size() * options_.rules.learners.size();
  const std::vector<std::uint8_t> flags(agents);
  return {.tables = std::vector<float>(agents * cells_of(options_.sight)),
          .working = flags,
          .rewards = std::vector<double>(agents),
          .terminated = flags,
          .truncated = flags,
          .ended = std::vector<std::uint8_t>(copies_.size())};
}

void EpisodeBatch::start(std::size_t copy, std::uint64_t seed) {
  auto seeded = std::make_shared<Setup>(*setup_);
  copies_[copy].seed = seeded->scenario.seed = seed;
  auto& simulation = copies_[copy].simulation;
  simulation = std::make_unique<Simulation>(std::move(seeded), registry_, traffic_);
  simulation->skip_scoring();
  options_.rules.begin(*simulation);
}

void EpisodeBatch::look(std::size_t copy, Frame& frame) {
  Simulation& simulation = *copies_[copy].simulation;
  const std::size_t cells = cells_of(options_.sight);
  std::size_t place = copy * options_.rules.learners.size();
  for (const std::optional<AgentId> id : options_.rules.working(simulation)) {
    const std::span<float> table(&frame.tables[place * cells], cells);
    std::ranges::fill(table, 0.0F);
    if (id) describe(simulation.view(*id), options_.sight, table);
    frame.working[place++] = id ? 1 : 0;
  }
}

EpisodeBatch::Frame EpisodeBatch::reset(std::uint64_t seed) {
  is_under_way_ = false;
  Frame frame = blank_frame();
  parallel_for(copies_.size(), [&](std::size_t copy) {
    start(copy, seed + copy);
    look(copy, frame);
  });
  is_under_way_ = true;
  return frame;
}

EpisodeBatch::Frame EpisodeBatch::step(std::span<const std::size_t> actions) {
  const EpisodeRules& rules = options_.rules;
  const std::size_t agents = rules.learners.size();
  if (actions.size() != copies_.size() * agents)
    throw std::invalid_argument("each learner of each copy needs an action");
  if (!std::exchange(is_under_way_, false))
    throw std::logic_error("no episode is under way: call reset()");
  Frame frame = blank_frame();
  parallel_for(copies_.size(), [&](std::size_t copy) {
    Simulation& simulation = *copies_[copy].simulation;
    const auto acting = rules.working(simulation);
    const std::vector<Reward> rewards =
        rules.step(simulation, actions.subspan(copy * agents, agents));
    look(copy, frame);
    frame.ended[copy] = simulation.finished() ? 1 : 0;
    for (std::size_t i = 0, place = copy * agents; i < agents; ++i, ++place) {
      frame.rewards[place] = rewards[i].*options_.reward;
      frame.terminated[place] = acting[i] && frame.working[place] == 0 ? 1 : 0;
      frame.truncated[place] = frame.ended[copy] & frame.working[place];
    }
  });
  if (std::ranges::count(frame.ended, 1) > 0) {
    frame.last_tables = frame.tables;
    parallel_for(copies_.size(), [&](std::size_t copy) {
      if (frame.ended[copy] == 0) return;
      start(copy, Random(copies_[copy].seed, "next episode").below(SIZE_MAX));
      look(copy, frame);
    });
  }
  is_under_way_ = true;
  return frame;
}

}  // namespace roadsense
