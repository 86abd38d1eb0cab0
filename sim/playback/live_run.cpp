#include "sim/playback/live_run.hpp"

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

LiveRun::LiveRun(StepperMaker make)
    : make_(std::move(make)),
      simulation_(make_()),
      planned_steps_(simulation_->planned_steps()),
      thread_([this] { work(); }) {}

LiveRun::~LiveRun() {
  order([this](Orders&) { stopping_ = true; });
  thread_.join();
}

void LiveRun::order(const std::function<void(Orders&)>& change) {
  const std::lock_guard lock(mutex_);
  change(orders_);
  has_orders_ = true;
  changed_.notify_all();
}

void LiveRun::run_to(std::size_t step) {
  order([&](Orders& orders) { orders.step = step; });
}

void LiveRun::follow(std::optional<AgentId> agent) {
  order([&](Orders& orders) { orders.agent = agent; });
}

void LiveRun::intervene(Event event) {
  order([&](Orders& orders) { orders.events.push_back(std::move(event)); });
}

void LiveRun::restart() {
  order([this](Orders& orders) {
    orders = {.agent = orders.agent, .restart = true};
    news_ = {};
  });
}

LiveRun::News LiveRun::take_news() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  has_news_ = false;
  changed_.notify_all();
  return std::exchange(news_, {});
}

void LiveRun::await_news(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience,
                    [this] { return has_news_ || failure_ || !(has_orders_ || busy_); });
}

bool LiveRun::idle() const {
  const std::lock_guard lock(mutex_);
  return !has_orders_ && !busy_ && !has_news_;
}

void LiveRun::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] {
      return stopping_ || (has_orders_ && news_.frames.size() < kMostWaitingFrames);
    });
    if (stopping_) return;
    const Orders orders = std::exchange(orders_, {orders_.step, orders_.agent});
    has_orders_ = false;
    busy_ = true;

    lock.unlock();
    News news;
    std::exception_ptr failure;
    try {
      news = carry_out(orders);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();

    changed_.notify_all();
    failure_ = std::move(failure);
    if (failure_) return;
    busy_ = false;
    if (orders_.restart) continue;
    has_orders_ = has_orders_ || owes_step(orders_);
    has_news_ = true;
    append(news_.frames, news.frames);
    append(news_.experiments, news.experiments);
    append(news_.refusals, news.refusals);
    if (news.summary) news_.summary = std::move(news.summary);
    if (news.step_seconds) news_.step_seconds = news.step_seconds;
  }
}

bool LiveRun::owes_step(const Orders& orders) const {
  return !newest_ || (newest_->step < orders.step && !simulation_->finished());
}

LiveRun::News LiveRun::carry_out(const Orders& orders) {
  News news;
  if (orders.restart) {
    newest_.reset();
    simulation_.reset();
    simulation_ = make_();
  }
  for (const Event& event : orders.events) {
    try {
      if (simulation_->finished()) throw InputError("the run is over");
      news.experiments.push_back(simulation_->intervene(event));
    } catch (const InputError& refusal) {
      news.refusals.emplace_back(refusal.what());
    }
  }

  if (owes_step(orders)) {
    const auto began = std::chrono::steady_clock::now();
    newest_ = std::make_shared<const Snapshot>(simulation_->step());
    news.step_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (simulation_->finished()) news.summary = simulation_->summary();
  } else if (orders.agent == followed_) {
    return news;
  }
  followed_ = orders.agent;
  Frame& frame = news.frames.emplace_back(Frame{newest_});
  if (followed_ && *followed_ < newest_->agents.size() && newest_->agents[*followed_].alive) {
    Field belief = simulation_->belief_of(*followed_);
    frame.believer = *followed_;
    if (!belief.mean.empty()) frame.belief = std::make_shared<const Field>(std::move(belief));
  }
  return news;
}

}  // namespace roadsense
