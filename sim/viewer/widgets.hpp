#pragma once

#include <functional>
#include <string>

#include "sim/render/chart/strip_chart.hpp"
#include "sim/viewer/gui.hpp"
#include "sim/viewer/viewer_state.hpp"

// What the panels are made of. Users' text goes through these, and never into a format or a label.
namespace roadsense::widget {

/// A fixed strip along the window's edge, with no background of its own.
void panel(const char* name, Box box, ImGuiWindowFlags flags, const std::function<void()>& content);

/// A rounded box over the map, as large as its content, or of a given `width`. `pivot` says which
/// point of it lies at `anchor`: from 0, 0 for the top left to 1, 1 for the bottom right.
void card(const char* name, Pixel anchor, Pixel pivot, double width,
          const std::function<void()>& content);

void text(const std::string& words, Colour colour = theme::kText);
void bold_text(const std::string& words, double ui_scale);
void heading(const char* words, double ui_scale);
/// Explains the last widget when the pointer rests on it.
void hint(const char* words);
/// Shows how far the last widget, a slider, is turned up: from 0 to 1.
void level(double share, double ui_scale);
/// Of each of `count` widgets that share a row.
float share_of_row(int count);

/// A chart over the kept steps, marked at the shown one. `add_step` appends to each series.
void chart(const ViewerState& state, std::vector<StripChart::Series> series, double height,
           const std::function<void(const Snapshot&, std::vector<StripChart::Series>&)>& add_step);

}  // namespace roadsense::widget
