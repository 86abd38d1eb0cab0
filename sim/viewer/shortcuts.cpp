#include <algorithm>
#include <array>

#include "sim/viewer/viewer_state.hpp"

namespace roadsense {
namespace {

using Place = std::size_t;

void follow_next_agent(ViewerState& state, Place /*unused*/) {
  ViewSession& session = state.session;
  const std::vector<AgentState>& agents = session.moment.now->agents;
  std::size_t next = session.view.agent ? *session.view.agent + 1 : 0;
  while (next < agents.size() && !agents[next].alive) ++next;
  session.view.segment.reset();
  session.follow(next < agents.size() ? std::optional<AgentId>(next) : std::nullopt);
}

void dismiss(ViewerState& state, Place /*unused*/) {
  if (std::exchange(state.shows_help, false)) return;
  if (!state.session.view.segment && !state.session.view.agent) {
    state.street = nullptr;
    state.session.set_route({});
  }
  state.session.view.segment.reset();
  state.session.follow({});
}

void zoom(ViewerState& state, Place place) {
  Viewpoint& viewpoint = state.session.viewpoint;
  viewpoint.zoom(place == 0 ? 1 / 1.5 : 1.5, viewpoint.cameras().front().pane.centre());
}

void step(ViewerState& state, Place place) {
  place == 0 ? state.session.player.step_back() : state.session.player.step_forward();
}

void change_speed(ViewerState& state, Place place) {
  Player& player = state.session.player;
  player.set_steps_per_s(player.steps_per_s() * (place == 0 ? 0.5 : 2));
}

void scale_ui(ViewerState& state, Place place) {
  state.ui_scale = std::clamp(state.ui_scale + (place == 0 ? -0.25 : 0.25), 0.5, 4.0);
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
       [](ViewerState& s, Place) { s.session.player.set_playing(!s.session.player.playing()); }},
      {"Left, Right", "One step back, forward", any_of(kArrows), step},
      {"Home, End", "First step, newest step", any_of(kEnds),
       [](ViewerState& s, Place end) {
         s.session.player.seek(end * s.session.player.newest_step());
       }},
      {"[  ]", "Slower, faster", U"[]", change_speed},
      {"Shift+R", "Restart, without experiments", U"R",
       [](ViewerState& s, Place) { s.session.player.restart(); }},
      {"1 to 9", "Layer", U"123456789",
       [](ViewerState& s, Place place) { s.session.view.layer = static_cast<LayerKind>(place); }},
      {"B", "Best of all maps, or one agent's own", U"b",
       [](ViewerState& s, Place) { flip(s.session.view.best_map); }},
      {"T  W  U", "Trails, walks, support", U"twu",
       [](ViewerState& s, Place place) { flip(s.session.view.overlays[place]); }},
      {"L  G", "Radio links, groups", U"lg",
       [](ViewerState& s, Place place) {
         flip(s.session.view.overlays[static_cast<Place>(Overlay::radio) + place]);
       }},
      {"K", "Red to green colours", U"k",
       [](ViewerState& s, Place) { flip(s.session.view.traffic_lights); }},
      {"M", "Names of streets and places", U"m",
       [](ViewerState& s, Place) { flip(s.session.view.names); }},
      {"D", "Two runs: side by side, or their difference", U"d",
       [](ViewerState& s, Place) { flip(s.session.view.difference); }},
      {"/", "Find a street", U"/", [](ViewerState& s, Place) { s.open_search(); }},
      {"V", "Time-space diagram, via the chosen road", U"v",
       [](ViewerState& s, Place) { s.extend_route(); }},
      {"−  +", "Zoom out, in", U"-+=", zoom},
      {"F", "Fit the whole map", U"f", [](ViewerState& s, Place) { s.session.viewpoint.fit(); }},
      {"A", "Follow the next agent", U"a", follow_next_agent},
      {"Esc", "Drop the selection, and then the route", {&key::kEscape, 1}, dismiss},
      {"C", "Close or reopen the chosen road", U"c",
       [](ViewerState& s, Place) { s.close_or_reopen(); }},
      {"I", "Start an incident on it", U"i", [](ViewerState& s, Place) { s.start_incident(); }},
      {"N", "Add an agent, on it if one is chosen", U"n",
       [](ViewerState& s, Place) { s.add_agent(); }},
      {"X", "Remove the followed agent", any_of(kRemoval),
       [](ViewerState& s, Place) { s.remove_agent(); }},
      {"S", "Save the scenario", U"s", [](ViewerState& s, Place) { s.wants_save = true; }},
      {"P", "Save a picture of the map", U"p", [](ViewerState& s, Place) { s.save_picture(); }},
      {"Tab", "Hide or show the panels", U"\t",
       [](ViewerState& s, Place) { flip(s.shows_panels); }},
      {"<  >", "Smaller, larger text", U"<>", scale_ui},
      {"H", "This help", any_of(kHelp), [](ViewerState& s, Place) { flip(s.shows_help); }},
      {"Q", "Quit", U"q", [](ViewerState& s, Place) { s.quitting = true; }}};
  return all;
}

}  // namespace roadsense
