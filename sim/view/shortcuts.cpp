#include <algorithm>
#include <array>

#include "sim/view/desk.hpp"

namespace roadsense {
namespace {

using Place = std::size_t;

void follow_next_agent(Desk& desk, Place /*unused*/) {
  Showing& showing = desk.showing;
  const std::vector<AgentState>& agents = showing.moment.now->agents;
  std::size_t next = showing.look.agent ? *showing.look.agent + 1 : 0;
  while (next < agents.size() && !agents[next].alive) ++next;
  showing.look.segment.reset();
  showing.follow(next < agents.size() ? std::optional<AgentId>(next) : std::nullopt);
}

void dismiss(Desk& desk, Place /*unused*/) {
  if (std::exchange(desk.shows_help, false)) return;
  desk.showing.look.segment.reset();
  desk.showing.follow({});
}

void zoom(Desk& desk, Place place) {
  Viewpoint& viewpoint = desk.showing.viewpoint;
  viewpoint.zoom(place == 0 ? 1 / 1.5 : 1.5, viewpoint.cameras().front().pane.centre());
}

void step(Desk& desk, Place place) {
  place == 0 ? desk.showing.player.step_back() : desk.showing.player.step_forward();
}

void change_speed(Desk& desk, Place place) {
  Player& player = desk.showing.player;
  player.set_steps_per_s(player.steps_per_s() * (place == 0 ? 0.5 : 2));
}

void scale_ui(Desk& desk, Place place) {
  desk.ui_scale = std::clamp(desk.ui_scale + (place == 0 ? -0.25 : 0.25), 0.5, 4.0);
}

void flip(bool& flag) { flag = !flag; }

constexpr std::array kArrows{key::kLeft, key::kRight};
constexpr std::array kEnds{key::kHome, key::kEnd};
constexpr std::array kRemoval{U'x', key::kDelete};
constexpr std::array kHelp{U'h', U'?', key::kF1};

template <std::size_t N>
constexpr std::u32string_view any_of(const std::array<Key, N>& keys) {
  return {keys.data(), N};
}

}  // namespace

std::span<const Shortcut> shortcuts() {
  static const std::vector<Shortcut> all{
      {"Space", "Play or pause", U" ",
       [](Desk& d, Place) { d.showing.player.set_playing(!d.showing.player.playing()); }},
      {"Left, Right", "One step back, forward", any_of(kArrows), step},
      {"Home, End", "First step, newest step", any_of(kEnds),
       [](Desk& d, Place end) { d.showing.player.seek(end * d.showing.player.newest_step()); }},
      {"[  ]", "Slower, faster", U"[]", change_speed},
      {"Shift+R", "Restart, without experiments", U"R",
       [](Desk& d, Place) { d.showing.player.restart(); }},
      {"1 to 6", "Layer", U"123456",
       [](Desk& d, Place place) { d.showing.look.layer = static_cast<LayerKind>(place); }},
      {"T  W  U", "Trails, walks, support", U"twu",
       [](Desk& d, Place place) { flip(d.showing.look.overlays[place]); }},
      {"L  G", "Radio links, groups", U"lg",
       [](Desk& d, Place place) {
         flip(d.showing.look.overlays[static_cast<Place>(Overlay::radio) + place]);
       }},
      {"K", "Red to green colours", U"k",
       [](Desk& d, Place) { flip(d.showing.look.traffic_lights); }},
      {"−  +", "Zoom out, in", U"-+=", zoom},
      {"F", "Fit the whole map", U"f", [](Desk& d, Place) { d.showing.viewpoint.fit(); }},
      {"A", "Follow the next agent", U"a", follow_next_agent},
      {"Esc", "Drop the selection", {&key::kEscape, 1}, dismiss},
      {"C", "Close or reopen the chosen road", U"c", [](Desk& d, Place) { d.close_or_reopen(); }},
      {"I", "Start an incident on it", U"i", [](Desk& d, Place) { d.start_incident(); }},
      {"N", "Add an agent, on it if one is chosen", U"n", [](Desk& d, Place) { d.add_agent(); }},
      {"X", "Remove the followed agent", any_of(kRemoval),
       [](Desk& d, Place) { d.remove_agent(); }},
      {"S", "Save the scenario", U"s", [](Desk& d, Place) { d.wants_save = true; }},
      {"P", "Save a picture of the map", U"p", [](Desk& d, Place) { d.save_picture(); }},
      {"Tab", "Hide or show the panels", U"\t", [](Desk& d, Place) { flip(d.shows_panels); }},
      {"<  >", "Smaller, larger text", U"<>", scale_ui},
      {"H", "This help", any_of(kHelp), [](Desk& d, Place) { flip(d.shows_help); }},
      {"Q", "Quit", U"q", [](Desk& d, Place) { d.quitting = true; }}};
  return all;
}

}  // namespace roadsense
