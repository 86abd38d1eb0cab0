#include <fmt/format.h>
#include <boost/locale/encoding_utf.hpp>

#include "sim/render/map/step_traffic.hpp"
#include "sim/viewer/panels.hpp"
#include "sim/viewer/widgets.hpp"

namespace roadsense {
namespace {

void fact(const char* name, const std::string& value, double ui) {
  widget::text(name, theme::kQuietText);
  ImGui::SameLine(std::max(static_cast<float>(108 * ui),
                           ImGui::CalcTextSize(name).x + static_cast<float>(24 * ui)));
  widget::text(value);
}

void segment_facts(const ViewerState& state, SegmentIndex s) {
  const Moment& moment = state.session.moment;
  const SceneInfo& scene_info = state.session.scene_info;
  const Scene scene = state.session.scene();
  const Segment& segment = scene_info.network->segment(s);
  const double ui = state.ui_scale;
  widget::bold_text(segment.name.empty() ? "Segment " + segment.id : segment.name, ui);
  if (!segment.name.empty()) fact("Segment", segment.id, ui);
  fact("Predicted", fmt::format("{:.1f} ± {:.1f} km/h", scene.field().mean[s], scene.field().sd[s]),
       ui);
  const double truth = moment.now->truth[s];
  fact("Truth", std::isnan(truth) ? "unknown" : fmt::format("{:.1f} km/h", truth), ui);
  fact("Free flow", fmt::format("{:.0f} km/h", scene_info.free_flow_kmh[s]), ui);
  if (moment.traffic && !moment.traffic->volume_vph.empty() &&
      !std::isnan(moment.traffic->volume_vph[s])) {
    fact("Volume", fmt::format("{:.0f} an hour", moment.traffic->volume_vph[s]), ui);
  }
  const auto ago = [&](double time_s) -> std::string {
    const double age_min = (moment.now->time_s - time_s) / 60;
    if (std::isinf(age_min)) return "never";
    return age_min < 0.01 ? "now" : fmt::format("{:g} min ago", std::round(10 * age_min) / 10);
  };
  fact("Last visit", ago(moment.now->last_visit_s[s]), ui);
  if (scene.own_map() != nullptr) fact("Last heard of", ago(scene.own_map()->last_heard_s[s]), ui);
}

void segment_card(ViewerState& state, SegmentIndex s) {
  segment_facts(state, s);
  widget::heading("History (km/h)", state.ui_scale);
  widget::chart(state, {{"Best of all", theme::kAccent}, {"Truth", group_colour(3)}},
                110 * state.ui_scale, [&](const Snapshot& snapshot, auto& series) {
                  series[0].values.push_back(snapshot.field.mean[s]);
                  series[0].spreads.push_back(snapshot.field.sd[s]);
                  series[1].values.push_back(snapshot.truth[s]);
                });
  if (ImGui::Button(
          state.session.route().empty() ? "Start a route here" : "Extend the route to here",
          {widget::share_of_row(1), 0}))
    state.extend_route();
  if (!state.session.player.accepts_experiments()) return;
  const ImVec2 half{widget::share_of_row(2), 0};
  if (ImGui::Button(state.is_closed(s) ? "Reopen" : "Close road", half)) state.close_or_reopen();
  ImGui::SameLine();
  if (ImGui::Button("Start incident", half)) state.start_incident();
}

void agent_card(ViewerState& state, AgentId id) {
  const Moment& moment = state.session.moment;
  const double ui = state.ui_scale;
  widget::bold_text(fmt::format("Agent {}", id), ui);
  if (id >= moment.now->agents.size() || !moment.now->agents[id].alive ||
      moment.now->agents[id].path.empty()) {
    return widget::text("Not on the road at this step.", theme::kQuietText);
  }
  const AgentState& agent = moment.now->agents[id];
  const Segment& segment = state.session.scene_info.network->segment(agent.path.front());
  fact("On", segment.name.empty() ? segment.id : segment.name, ui);
  fact("Plans", fmt::format("{} segments ahead", agent.path.size() - 1 + agent.walk.size()), ui);
  if (agent.coordinator != id) fact("Led by", fmt::format("agent {}", agent.coordinator), ui);
  if (!moment.own_map) {
    widget::text("Its own map was not kept for this step.", theme::kQuietText);
  }
  if (state.session.player.accepts_experiments() &&
      ImGui::Button("Remove agent", {widget::share_of_row(1), 0})) {
    state.remove_agent();
  }
}

void search_card(ViewerState& state, const std::u32string& typed) {
  widget::bold_text("Find a street", state.ui_scale);
  widget::text(boost::locale::conv::utf_to_utf<char>(typed) + '|', theme::kAccent);
  ImGui::Separator();
  if (state.found.empty()) widget::text("No street has such a name.", theme::kQuietText);
  for (const Street* street : state.found) {
    ImGui::PushID(street);
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("", street == state.found.front())) state.go_to(*street);
    ImGui::PopID();
    ImGui::SameLine(left);
    widget::text(street->name);
  }
}

void help_card(double ui) {
  widget::bold_text("Keys", ui);
  widget::text("Drag to pan, and turn the wheel to zoom. Click a road or an agent to choose it.",
               theme::kQuietText);
  ImGui::Spacing();
  const std::size_t rows = (shortcuts().size() + 1) / 2;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = row; i < shortcuts().size(); i += rows) {
      if (i > row) ImGui::SameLine(static_cast<float>(375 * ui));
      widget::text(shortcuts()[i].label, theme::kAccent);
      ImGui::SameLine(static_cast<float>((i > row ? 425 : 100) * ui));
      widget::text(shortcuts()[i].help);
    }
  }
}

}  // namespace

void cards(ViewerState& state) {
  const ViewOptions& view = state.session.view;
  const Box map = state.map_area;
  const double ui = state.ui_scale;
  if (view.hovered && view.hovered != view.segment) {
    ImGui::BeginTooltip();
    segment_facts(state, *view.hovered);
    ImGui::EndTooltip();
  }
  if (view.segment || view.agent) {
    widget::card("selection", {map.x + 14 * ui, map.y + 80 * ui}, {0, 0}, 250 * ui, [&] {
      view.segment ? segment_card(state, *view.segment) : agent_card(state, *view.agent);
    });
  }
  if (const std::optional<std::u32string> typed = state.search) {
    widget::card("search", {map.centre().x, map.y + 80 * ui}, {0.5, 0}, 300 * ui,
                 [&] { search_card(state, *typed); });
  }
  if (state.notice_left_s > 0) {
    widget::card("notice", {map.centre().x, map.bottom() - 16 * ui}, {0.5, 1}, 0,
                 [&] { widget::text(state.notice); });
  }
  if (state.shows_help) widget::card("help", map.centre(), {0.5, 0.5}, 0, [&] { help_card(ui); });
}

}  // namespace roadsense
