#include "sim/playback/live_run.hpp"

#include <algorithm>
#include <utility>

namespace roadsense {
namespace {

/// The simulation waits when this many frames lie untaken, which bounds their memory.
constexpr std::size_t kMostWaitingFrames = 16;

template <typename T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

SimulationMaker simulations_of(std::shared_ptr<const Setup> setup, Registry registry) {
  return [setup = std::move(setup), registry = std::move(registry)] {
    return Simulation(setup, registry);
  };
}

Simulation LiveRun::watched_simulation() {
  Simulation simulation = make_();
  simulation.add_observer(*this);
  return simulation;
}

void LiveRun::on_step(const Simulation& simulation) {
  newest_ = std::make_shared<const Snapshot>(simulation.snapshot());
  traffic_.count(simulation.traffic(), newest_->time_s);
  newest_traffic_ = std::make_shared<const StepTraffic>(
      traffic_.last_step(simulation.traffic(), simulation.incidents()));
}

LiveRun::LiveRun(SimulationMaker make)
    : make_(std::move(make)),
      simulation_(watched_simulation()),
      planned_steps_(simulation_->planned_steps()),
      thread_([this] { work(); }) {}

LiveRun::~LiveRun() {
  request([this](Requests&) { stopping_ = true; });
  thread_.join();
}

void LiveRun::request(const std::function<void(Requests&)>& change) {
  const std::lock_guard lock(mutex_);
  change(requests_);
  has_requests_ = true;
  changed_.notify_all();
}

void LiveRun::run_to(std::size_t step) {
  request([&](Requests& requests) { requests.step = step; });
}

void LiveRun::follow(std::optional<AgentId> agent) {
  request([&](Requests& requests) { requests.agent = agent; });
}

void LiveRun::intervene(Event event) {
  request([&](Requests& requests) { requests.events.push_back(std::move(event)); });
}

void LiveRun::restart() {
  request([this](Requests& requests) {
    requests = {.agent = requests.agent, .restart = true};
    updates_ = {};
  });
}

LiveRun::Updates LiveRun::take_updates() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  has_updates_ = false;
  changed_.notify_all();
  return std::exchange(updates_, {});
}

void LiveRun::await_updates(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience,
                    [this] { return has_updates_ || failure_ || !(has_requests_ || busy_); });
}

bool LiveRun::idle() const {
  const std::lock_guard lock(mutex_);
  return !has_requests_ && !busy_ && !has_updates_;
}

void LiveRun::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] {
      return stopping_ || (has_requests_ && updates_.frames.size() < kMostWaitingFrames);
    });
    if (stopping_) return;
    const Requests requests = std::exchange(requests_, {requests_.step, requests_.agent});
    has_requests_ = false;
    busy_ = true;

    lock.unlock();
    Updates updates;
    std::exception_ptr failure;
    try {
      updates = carry_out(requests);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();

    changed_.notify_all();
    failure_ = std::move(failure);
    if (failure_) return;
    busy_ = false;
    if (requests_.restart) continue;
    has_requests_ = has_requests_ || owes_step(requests_);
    has_updates_ = true;
    append(updates_.frames, updates.frames);
    append(updates_.experiments, updates.experiments);
    append(updates_.refusals, updates.refusals);
    if (updates.summary) updates_.summary = std::move(updates.summary);
    if (updates.step_seconds) updates_.step_seconds = updates.step_seconds;
  }
}

bool LiveRun::owes_step(const Requests& requests) const {
  return !newest_ || (newest_->step < requests.step && !simulation_->finished());
}

LiveRun::Updates LiveRun::carry_out(const Requests& requests) {
  Updates updates;
  if (requests.restart) {
    newest_.reset();
    traffic_ = {};
    simulation_.reset();
    simulation_ = watched_simulation();
  }
  for (const Event& event : requests.events) {
    try {
      if (simulation_->finished()) throw InputError("the run is over");
      updates.experiments.push_back(simulation_->intervene(event));
    } catch (const InputError& refusal) {
      updates.refusals.emplace_back(refusal.what());
    }
  }

  if (owes_step(requests)) {
    const auto began = std::chrono::steady_clock::now();
    simulation_->step();
    updates.step_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (simulation_->finished()) updates.summary = simulation_->outcome();
  } else if (requests.agent == followed_) {
    return updates;
  }
  followed_ = requests.agent;
  Frame& frame = updates.frames.emplace_back(Frame{newest_, {}, newest_traffic_});
  const std::vector<AgentState>& agents = newest_->agents;
  const auto holder = std::find_if(agents.begin(), agents.end(), [&](const AgentState& agent) {
    return agent.alive && agent.id == followed_.value_or(agent.id);
  });
  if (holder == agents.end()) return updates;
  auto map = std::make_shared<const OwnMap>(simulation_->own_map(holder->id));
  if (!map->field.mean.empty()) frame.own_maps[holder->id] = std::move(map);
  return updates;
}

}  // namespace roadsense
