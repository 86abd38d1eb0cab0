#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/playback/experiments.hpp"
#include "sim/viewer/panels.hpp"
#include "sim/viewer/widgets.hpp"

namespace roadsense {
namespace {

bool lit_button(const char* label, bool lit, float width) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
    ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(lit ? ImGuiCol_ButtonActive : part));
  }
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  return pressed;
}

void layer_buttons(ViewerState& state) {
  ViewOptions& view = state.session.view;
  constexpr std::array kLabels{"Predicted",    "Truth",     "Uncertainty", "Error", "Last visit",
                               "Side by side", "Knowledge", "Blind spots", "Volume"};
  const float width = widget::share_of_row(3);
  for (std::size_t i = 0; i < kLabels.size(); ++i) {
    const auto kind = static_cast<LayerKind>(i);
    if (i % 3 != 0) ImGui::SameLine();
    if (lit_button(kLabels[i], view.layer == kind, width)) view.layer = kind;
    if (kind == LayerKind::knowledge_age) widget::hint("How old one agent's news of each road is");
  }
  if (lit_button("Best of all", view.best_map, width)) view.best_map = !view.best_map;
  widget::hint("Take each road from the agent that is surest of it. No agent holds this map");
  ImGui::SameLine();
  if (lit_button("Find a street", state.search.has_value(), width))
    state.search ? state.search.reset() : state.open_search();
  ImGui::SameLine();
  if (state.session.scene().other != nullptr) {
    if (lit_button("Difference", view.difference, width)) view.difference = !view.difference;
    return widget::hint("This run less the other, in one map");
  }
  const bool has_route = !state.session.route().empty();
  if (lit_button("Diagram", has_route, width))
    has_route ? state.session.set_route({}) : state.extend_route();
  widget::hint("Speeds over time along the street that was found, or from the chosen road on");
}

void overlay_boxes(ViewOptions& view) {
  constexpr std::array<std::array<const char*, 2>, 6> kBoxes{
      {{"Trails", "Where each agent has just been"},
       {"Planned walks", "Where each agent means to drive"},
       {"Support", "The segments through which agents share what they know"},
       {"Radio links", "Who heard whom at this step"},
       {"Groups", "Agents that planned their walks together"},
       {"Red to green", "Congestion in the colours of traffic lights"}}};
  const float second_column =
      ImGui::GetCursorPosX() + widget::share_of_row(2) + ImGui::GetStyle().ItemSpacing.x;
  for (std::size_t i = 0; i < kBoxes.size(); ++i) {
    if (i % 2 == 1) ImGui::SameLine(second_column);
    ImGui::Checkbox(kBoxes[i][0],
                    i < view.overlays.size() ? &view.overlays[i] : &view.traffic_lights);
    widget::hint(kBoxes[i][1]);
  }
}

void charts(const ViewerState& state, double height) {
  widget::heading("How far the map is off (km/h)", state.ui_scale);
  widget::hint("Root mean square errors: prior_rmse, rmse and agent_rmse");
  widget::chart(
      state,
      {{"No fleet", theme::kQuietText}, {"Best", group_colour(2)}, {"Own map", theme::kAccent}},
      0.58 * height, [](const Snapshot& snapshot, auto& series) {
        series[0].values.push_back(figure(snapshot.scores, "prior_rmse"));
        series[1].values.push_back(figure(snapshot.scores, "rmse"));
        series[2].values.push_back(figure(snapshot.scores, "agent_rmse"));
      });

  const std::uint64_t sent = state.session.player.history().frames().back().snapshot->bytes_sent;
  const int thousands = sent > 800'000'000 ? 3 : sent > 800'000 ? 2 : 1;
  constexpr std::array kTitles{"Data sent (kB)", "Data sent (MB)", "Data sent (GB)"};
  widget::heading(kTitles[thousands - 1], state.ui_scale);
  widget::hint("bytes_sent");
  widget::chart(state, {{"So far", group_colour(2)}}, 0.42 * height,
                [&](const Snapshot& snapshot, auto& series) {
                  series[0].values.push_back(snapshot.bytes_sent / std::pow(1000, thousands));
                });
}

void row_label(const char* words, double ui_scale) {
  ImGui::AlignTextToFramePadding();
  widget::text(words, theme::kQuietText);
  ImGui::SameLine(static_cast<float>(96 * ui_scale));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void policy_choice(ViewerState& state, const std::string& present) {
  row_label("Policy", state.ui_scale);
  if (!ImGui::BeginCombo("##policy", present.c_str())) return;
  for (const Registry::Entry& policy : state.experiment_file->registry.entries()) {
    if (ImGui::Selectable(policy.name.c_str(), policy.name == present) && policy.name != present) {
      state.switch_policy(policy);
    }
  }
  ImGui::EndCombo();
}

/// Gives the new place when the knob is let go, so that a drag is one experiment and not many.
std::optional<int> slider(const char* id, int present, int last, double ui_scale,
                          const std::function<std::string(int)>& format_at) {
  ImGuiStorage& held = *ImGui::GetStateStorage();
  const ImGuiID key = ImGui::GetID(id);
  const int dragged = held.GetInt(key, -1);
  int place = dragged >= 0 ? dragged : present;
  ImGui::SliderInt(id, &place, 0, last, format_at(place).c_str(), ImGuiSliderFlags_NoInput);
  widget::level(1.0 * place / last, ui_scale);
  held.SetInt(key, ImGui::IsItemActive() ? place : -1);
  if (ImGui::IsItemDeactivated() && place != present) return place;
  return std::nullopt;
}

void radio_sliders(ViewerState& state, const Conditions& present) {
  static constexpr std::array<double, 14> kRangesM{50,   100,  200,  300,  500,   750,   1000,
                                                   1500, 2000, 3000, 5000, 10000, 20000, kForever};
  const auto place = static_cast<int>(
      std::lower_bound(kRangesM.begin(), kRangesM.end(), present.range_m) - kRangesM.begin());
  row_label("Radio range", state.ui_scale);
  const auto range = slider("##range", place, kRangesM.size() - 1, state.ui_scale, [&](int at) {
    const double metres = at == place ? present.range_m : kRangesM[at];
    return std::isinf(metres) ? "unlimited" : fmt::format("{:g} km", metres / 1000);
  });
  if (range) state.experiment({0, event::Retune{.range_m = kRangesM[*range]}});

  constexpr int kLossSteps = 20;
  const auto lossy = static_cast<int>(std::lround(present.loss * kLossSteps));
  row_label("Radio loss", state.ui_scale);
  const auto loss = slider("##loss", lossy, kLossSteps, state.ui_scale, [&](int at) {
    return fmt::format("{:g}%%", at == lossy ? 100 * present.loss : 100.0 * at / kLossSteps);
  });
  if (loss) state.experiment({0, event::Retune{.loss = 1.0 * *loss / kLossSteps}});
}

void experiments(ViewerState& state) {
  const Player& player = state.session.player;
  const SceneInfo& scene_info = state.session.scene_info;
  // At the front the controls show what the next step will have, a change just made included.
  const bool at_front = player.shown_step() == player.newest_step();
  const Conditions present =
      conditions_at(state.session.moment.now->time_s + (at_front ? 1.001 * scene_info.step_s : 0),
                    state.experiment_file->scenario, player.experiments());
  const ImVec2 half{widget::share_of_row(2), 0};
  ImGui::BeginDisabled(!player.accepts_experiments());
  policy_choice(state, present.policy);
  radio_sliders(state, present);
  if (ImGui::Button("Add an agent", half)) state.add_agent();
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ImGui::Button("Save scenario", half)) state.wants_save = true;
  widget::hint("Write a scenario that repeats this run, experiments included");

  if (player.experiments().empty()) {
    widget::text("Click a road to close it or start an incident, or an agent to see its own map.",
                 theme::kQuietText);
  }
  for (auto event = player.experiments().rbegin(); event != player.experiments().rend(); ++event) {
    const std::string clock = scene_info.clock_at(event->at_s);
    widget::text(clock.substr(clock.rfind(' ') + 1), theme::kQuietText);
    ImGui::SameLine();
    widget::text(describe(*event));
  }
}

}  // namespace

void side_panel(ViewerState& state, Box box) {
  widget::panel("side", box, 0, [&] {
    const double ui = state.ui_scale;
    ImGui::PushTextWrapPos();
    widget::heading("Layer", ui);
    layer_buttons(state);
    widget::heading("Show", ui);
    overlay_boxes(state.session.view);
    const bool live = state.session.player.live();
    charts(state, std::clamp(box.height - (live ? 578 : 408) * ui, 160 * ui, 360 * ui));
    if (live) {
      widget::heading("Experiments", ui);
      experiments(state);
    } else {
      widget::heading("Replay", ui);
      widget::text("To experiment, view the folder's scenario.yaml.", theme::kQuietText);
    }
    ImGui::PopTextWrapPos();
  });
}

}  // namespace roadsense
