#include "sim/playback/player.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense {
namespace {

constexpr double kSlowestStepsPerS = 0.125;
constexpr double kFastestStepsPerS = 1000;

}  // namespace

Player::Player(SimulationMaker make, std::size_t budget_bytes)
    : history_(budget_bytes), run_(std::make_unique<LiveRun>(std::move(make))) {}

Player::Player(FrameHistory history) : history_(std::move(history)), at_front_(false) {}

void Player::take_updates() {
  LiveRun::Updates updates = run_->take_updates();
  for (Frame& frame : updates.frames) history_.add(std::move(frame));
  experiments_.insert(experiments_.end(), updates.experiments.begin(), updates.experiments.end());
  refusals_.insert(refusals_.end(), updates.refusals.begin(), updates.refusals.end());
  pending_ -= updates.experiments.size() + updates.refusals.size();
  if (updates.summary) summary_ = std::move(updates.summary);
  step_seconds_ = updates.step_seconds.value_or(step_seconds_);
}

void Player::ask_for(std::size_t step) {
  if (!accepts_experiments() || step == asked_step_) return;
  asked_step_ = step;
  run_->run_to(step);
}

void Player::tick(double elapsed_s) {
  if (run_) take_updates();
  if (!ready()) return;
  const auto newest = static_cast<double>(newest_step());
  // Agents finish their glide, and then wait for a slow step.
  const double furthest = accepts_experiments() ? newest + 0.999 : newest;

  if (goal_) {
    const bool reached = *goal_ < newest + 1 || !accepts_experiments();
    position_ = reached ? std::min(*goal_, furthest) : newest;
    at_front_ = position_ >= newest;
    ask_for(static_cast<std::size_t>(*goal_));
    if (reached) goal_.reset();
  } else if (playing_) {
    position_ = std::min(position_ + elapsed_s * steps_per_s_, furthest);
    at_front_ = live() && (at_front_ || position_ >= newest);
    // Ask just early enough for a step to be there when the playhead is.
    const double lead = std::min(step_seconds_ * steps_per_s_, 1.0) + elapsed_s * steps_per_s_;
    ask_for(static_cast<std::size_t>(position_ + lead + 0.01));
    if (at_end()) playing_ = false;
  } else {
    // A step that was under way at the pause is shown, since the next experiment follows it.
    if (at_front_) position_ = std::max(position_, newest);
    ask_for(newest_step());
  }
}

bool Player::settle() {
  tick(0);
  if (!run_) return true;
  run_->await_updates(std::chrono::milliseconds(100));
  tick(0);
  return ready() && !goal_ && run_->idle();
}

void Player::set_playing(bool playing) {
  if (playing && ready() && at_end()) seek(0);
  if (!playing) goal_.reset();
  playing_ = playing;
}

void Player::set_steps_per_s(double speed) {
  steps_per_s_ = std::clamp(speed, kSlowestStepsPerS, kFastestStepsPerS);
}

void Player::seek(double position) { goal_ = std::max(position, 0.0); }

void Player::step_forward() {
  playing_ = false;
  if (!ready()) return;
  // Presses add up while the simulation is behind.
  const double from = std::floor(goal_.value_or(position_));
  const std::size_t next = history_.index_at(from) + 1;
  seek(next < history_.frames().size() ? history_.frames()[next].step() : from + 1);
}

void Player::step_back() {
  playing_ = false;
  if (!ready()) return;
  const std::size_t index = history_.index_at(goal_.value_or(position_));
  seek(history_.frames()[index > 0 ? index - 1 : 0].step());
}

void Player::restart() {
  seek(0);
  if (!run_) return;
  run_->restart();
  history_.clear();
  experiments_.clear();
  summary_.reset();
  position_ = 0;
  asked_step_ = 0;
  pending_ = 0;
}

void Player::follow(std::optional<AgentId> agent) {
  agent_ = agent;
  if (run_) run_->follow(agent);
}

void Player::intervene(Event event) {
  run_->intervene(std::move(event));
  ++pending_;
  if (!at_front_) seek(newest_step());
}

std::size_t Player::shown_step() const {
  return ready() ? history_.frames()[history_.index_at(position_)].step() : 0;
}

std::size_t Player::last_step() const {
  if (!accepts_experiments()) return newest_step();
  return std::max(run_->planned_steps(), newest_step() + 2) - 1;
}

}  // namespace roadsense
