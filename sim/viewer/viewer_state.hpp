#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/playback/experiments.hpp"
#include "sim/playback/view_session.hpp"
#include "sim/viewer/window.hpp"

namespace roadsense {

/// The state of the window around its map, and what both keys and buttons do to it.
struct ViewerState {
  ViewSession& session;
  /// Null for a replay.
  ExperimentFile* experiment_file;
  double ui_scale = 1;
  /// The part of the window that the panels leave.
  Box map_area;
  bool shows_panels = true;
  bool shows_help = false;
  bool quitting = false;
  /// The scenario is saved as soon as all experiments have their times.
  bool wants_save = false;
  /// A line that the window shows for a few seconds.
  std::string notice;
  double notice_left_s = 0;

  /// What has been typed to find a street, while that card is open.
  std::optional<std::u32string> search = {};
  /// The first few that it fits.
  std::vector<const Street*> found = {};
  /// The one that was gone to, until something else is chosen.
  const Street* street = nullptr;

  void say(std::string words);
  void press(Key key);

  void open_search();
  void type_in_search(Key key);
  void go_to(const Street& its_street);
  /// Extends the diagram's route to the chosen road. With none, it runs along the found street.
  void extend_route();

  // Each experiment says why, if it cannot be made.
  void experiment(Event event);
  bool is_closed(SegmentIndex s) const;
  void close_or_reopen();
  void start_incident();
  void add_agent();
  void remove_agent();
  void switch_policy(const Registry::Entry& policy);

  void save_scenario();
  void save_picture();
};

/// A row of the help: keys that do one kind of thing.
struct Shortcut {
  const char* label;
  const char* help;
  std::u32string_view keys;
  /// Gets the place of the pressed key in `keys`.
  void (*act)(ViewerState&, std::size_t);
};

std::span<const Shortcut> shortcuts();

}  // namespace roadsense
