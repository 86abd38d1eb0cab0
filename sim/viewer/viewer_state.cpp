#include "sim/viewer/viewer_state.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "sim/io/output/staged_output.hpp"
#include "sim/playback/experiments.hpp"
#include "sim/playback/pictures.hpp"
#include "sim/render/route/route.hpp"

namespace roadsense {
namespace {

std::optional<SegmentName> chosen_segment(const ViewSession& session) {
  if (!session.view.segment) return std::nullopt;
  return SegmentName{session.scene_info.network->segment(*session.view.segment).id};
}

}  // namespace

void ViewerState::say(std::string words) {
  notice = std::move(words);
  notice_left_s = 4;
}

void ViewerState::press(Key key) {
  if (search) return type_in_search(key);
  for (const Shortcut& shortcut : shortcuts()) {
    const std::size_t place = shortcut.keys.find(key);
    if (place != std::u32string_view::npos) shortcut.act(*this, place);
  }
}

void ViewerState::open_search() {
  if (session.roads.streets().empty()) return say("This network's roads have no names");
  search.emplace();
  type_in_search(key::kBackspace);
}

void ViewerState::type_in_search(Key key) {
  constexpr std::size_t kMostFound = 8;
  if (!search || key == key::kEscape) return search.reset();
  if (key == key::kEnter && !found.empty()) return go_to(*found.front());
  if (key == key::kBackspace && !search->empty()) search->pop_back();
  if (key >= U' ' && key != key::kDelete && key < key::kLeft) search->push_back(key);
  found = find_streets(session.roads.streets(), boost::locale::conv::utf_to_utf<char>(*search));
  found.resize(std::min(found.size(), kMostFound));
}

void ViewerState::go_to(const Street& its_street) {
  search.reset();
  street = &its_street;
  session.follow({});
  session.view.segment.reset();
  session.set_route({});
  session.view.marked = street->segments;
  session.look_at(street->extent);
}

void ViewerState::extend_route() try {
  const Network& network = *session.scene_info.network;
  const std::optional<SegmentIndex> chosen = std::exchange(session.view.segment, {});
  if (!chosen && street == nullptr) return say("Click a road or find a street first");
  if (!chosen) return session.set_route(route_along(network, *std::exchange(street, nullptr)));
  std::vector<SegmentIndex> stops = session.route();
  if (stops.empty()) say("Click where the route goes on, and press V again");
  stops.push_back(*chosen);
  session.set_route(route_through(network, stops));
} catch (const InputError& fault) {
  say(fault.what());
}

void ViewerState::experiment(Event event) {
  Player& player = session.player;
  if (!player.live()) return say("A replay cannot change: view its scenario.yaml to experiment");
  if (!player.accepts_experiments()) return say("The run is over: restart it to experiment");
  say(describe(event) + ", from the next step");
  player.intervene(std::move(event));
}

bool ViewerState::is_closed(SegmentIndex s) const {
  const Snapshot& newest = *session.player.history().frames().back().snapshot;
  bool closed = std::find(newest.closed.begin(), newest.closed.end(), s) != newest.closed.end();
  const std::string& id = session.scene_info.network->segment(s).id;
  for (const Event& event : session.player.experiments()) {
    if (event.at_s <= newest.time_s) continue;
    const auto* close = std::get_if<event::Close>(&event.action);
    const auto* reopen = std::get_if<event::Reopen>(&event.action);
    if (close != nullptr && close->segment.id == id) closed = true;
    if (reopen != nullptr && reopen->segment.id == id) closed = false;
  }
  return closed;
}

void ViewerState::close_or_reopen() {
  const auto segment = chosen_segment(session);
  if (!segment) return say("Click a road first");
  if (is_closed(*session.view.segment)) return experiment({0, event::Reopen{*segment}});
  experiment({0, event::Close{*segment}});
}

void ViewerState::start_incident() {
  const auto segment = chosen_segment(session);
  if (!segment) return say("Click a road first");
  experiment({0, event::Incident{*segment}});
}

void ViewerState::add_agent() { experiment({0, event::Join{"", chosen_segment(session)}}); }

void ViewerState::remove_agent() {
  if (!session.view.agent) return say("Click an agent first");
  experiment({0, event::Fail{*session.view.agent}});
  session.follow({});
}

void ViewerState::switch_policy(const Registry::Entry& policy) {
  // Going back to the scenario's own policy brings its parameters back too.
  PolicyChoice choice = experiment_file->scenario.policy;
  if (choice.name != policy.name) {
    choice = {policy.name};
    choice.settings.fill_in(policy.parameters);
  }
  experiment({0, event::SwitchPolicy{choice}});
}

// A folder that cannot be written must not close the window, with the experiments in it.
void ViewerState::save_scenario() try {
  if (!session.player.live()) return say("A replay's scenario is scenario.yaml in its folder");
  say(experiment_file->save(session.player.experiments()));
} catch (const std::runtime_error& fault) {
  say(fault.what());
}

void ViewerState::save_picture() try {
  const std::filesystem::path file = unused_name(session.scene_info.name, ".png");
  Outputs outputs({});
  StagedFile& staged = outputs.file(file);
  Picture picture(static_cast<int>(map_area.width), static_cast<int>(map_area.height));
  session.view.hovered.reset();
  draw_session(session, picture, ui_scale);
  write_file(staged.path(), picture.png());
  outputs.commit();
  say("Saved " + file.string());
} catch (const std::runtime_error& fault) {
  say(fault.what());
}

}  // namespace roadsense
