#include "sim/viewer/widgets.hpp"

#include <algorithm>

namespace roadsense::widget {
namespace {

constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                    ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings;

}  // namespace

void panel(const char* name, Box box, ImGuiWindowFlags flags,
           const std::function<void()>& content) {
  ImGui::SetNextWindowPos(to_gui(Pixel{box.x, box.y}));
  ImGui::SetNextWindowSize(to_gui(Pixel{box.width, box.height}));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  const bool visible = ImGui::Begin(
      name, nullptr,
      kFixed | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
  ImGui::PopStyleVar(2);
  if (visible) content();
  ImGui::End();
}

void card(const char* name, Pixel anchor, Pixel pivot, double width,
          const std::function<void()>& content) {
  ImGui::SetNextWindowPos(to_gui(anchor), ImGuiCond_Always, to_gui(pivot));
  ImGui::SetNextWindowSize(to_gui(Pixel{width, 0}));
  if (ImGui::Begin(name, nullptr, kFixed | ImGuiWindowFlags_AlwaysAutoResize)) {
    ImGui::PushTextWrapPos(width > 0 ? 0 : -1);
    content();
    ImGui::PopTextWrapPos();
  }
  ImGui::End();
}

void text(const std::string& words, Colour colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, to_gui(colour).Value);
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopStyleColor();
}

void bold_text(const std::string& words, double ui_scale) {
  ImGui::PushFont(font_for({.size = 14 * ui_scale, .bold = true}));
  text(words);
  ImGui::PopFont();
}

void heading(const char* words, double ui_scale) {
  if (ImGui::GetCursorPosY() > ImGui::GetStyle().WindowPadding.y) {
    ImGui::Dummy(to_gui(Pixel{0, 3 * ui_scale}));
  }
  bold_text(words, ui_scale);
}

void hint(const char* words) {
  if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) ImGui::SetTooltip("%s", words);
}

void level(double share, double ui_scale) {
  const Pixel corner = from_gui(ImGui::GetItemRectMin());
  const Pixel size = from_gui(ImGui::GetItemRectSize());
  const double inset = 4 * ui_scale;
  const double height = std::round(2 * ui_scale);
  Box track{corner.x + inset, corner.y + size.y - height, size.x - 2 * inset, height};
  GuiCanvas canvas(*ImGui::GetWindowDrawList());
  const double opacity = ImGui::GetStyle().Alpha;
  canvas.fill(track, theme::kQuietText.faded(0.35 * opacity), 0);
  track.width = std::max(track.width * std::clamp(share, 0.0, 1.0), inset);
  canvas.fill(track, theme::kAccent.faded(opacity), 0);
}

float share_of_row(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count));
}

void chart(const ViewerState& state, std::vector<StripChart::Series> series, double height,
           const std::function<void(const Snapshot&, std::vector<StripChart::Series>&)>& add_step) {
  const FrameHistory& history = state.session.player.history();
  StripChart strip{.series = std::move(series),
                   .marked = history.index_at(state.session.moment.now->step)};
  for (const Frame& frame : history.frames()) {
    strip.steps.push_back(frame.step());
    add_step(*frame.snapshot, strip.series);
  }
  const Pixel corner = from_gui(ImGui::GetCursorScreenPos());
  const Box box{corner.x, corner.y, ImGui::GetContentRegionAvail().x, height};
  GuiCanvas canvas(*ImGui::GetWindowDrawList());
  draw_strip_chart(canvas, strip, box, state.ui_scale);
  ImGui::Dummy(to_gui(Pixel{box.width, box.height}));
}

}  // namespace roadsense::widget
