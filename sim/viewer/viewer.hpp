#pragma once

#include <functional>

#include "sim/viewer/viewer_state.hpp"

namespace roadsense {

class Gui;

/// The window on a run. It only reads what the simulation's thread has handed over.
class Viewer {
 public:
  /// Without `ui_scale`, text and panels grow with the window. `session` must outlive this object.
  Viewer(ViewSession& session, ExperimentFile* experiment_file, int width, int height,
         std::optional<double> ui_scale);
  ~Viewer();

  /// Until the user quits, or `stop` says so.
  void run(const std::function<bool()>& stop);
  /// Takes input and draws once, as `run` does while something moves.
  void draw_frame(double elapsed_s);

 private:
  void advance(const Input& input, double elapsed_s);
  void draw(const Input& input, double elapsed_s);
  void draw_map();
  void point_at_map(const Input& input);
  void choose_at(Pixel pointer);
  std::string title() const;

  ViewSession& session_;
  Window window_;
  std::unique_ptr<Gui> gui_;
  ViewerState state_;
  /// The UI scale that the window's size last chose; empty once the user has chosen one.
  std::optional<double> automatic_scale_;
  bool pressed_on_map_ = false;

  std::vector<Layer> layers_;
  /// What `layers_` were made from.
  Moment layers_moment_;
  std::shared_ptr<const Snapshot> layers_other_step_;
  ViewOptions layers_view_;
};

}  // namespace roadsense
