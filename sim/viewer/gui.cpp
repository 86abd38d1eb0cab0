#include "sim/viewer/gui.hpp"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace roadsense {
namespace {

/// Dear ImGui sizes a font by its line, and everyone else by its em.
constexpr double kLinePerEm = 1.172;

struct FontKind {
  double size = 0;
  bool bold = false;
};

/// The first is that of the widgets.
constexpr std::array<FontKind, 5> kFonts{
    {{13, false}, {12, false}, {11, true}, {14, true}, {20, true}}};

/// Pairs of first and last: Latin, Greek, Cyrillic, Vietnamese, punctuation and the minus sign.
constexpr std::array<ImWchar, 11> kLetters{0x20,   0x24F,  0x370,  0x4FF,  0x1E00, 0x1EFF,
                                           0x2010, 0x2027, 0x2212, 0x2212, 0};

std::string font_file(bool bold) {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const std::string name =
      std::string(kFontFamily) + ":fontformat=TrueType" + (bold ? ":bold" : "");
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str())),
                       FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultNoMatch;
  const Pattern found(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &file) != FcResultMatch) {
    throw std::runtime_error("the window needs a font, and none is installed");
  }
  return reinterpret_cast<const char*>(file);
}

void set_colours(ImGuiStyle& style) {
  constexpr Colour kControl{40, 49, 67};
  constexpr Colour kHovered{56, 68, 92};
  constexpr Colour kPressed{38, 110, 112};
  const auto set = [&](Colour colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = to_gui(colour);
  };
  set(theme::kText, {ImGuiCol_Text});
  set(theme::kQuietText, {ImGuiCol_TextDisabled});
  set(theme::kCard, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
  set(theme::kRule, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  set(kControl, {ImGuiCol_FrameBg, ImGuiCol_Button});
  set(kHovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                 ImGuiCol_HeaderHovered});
  set(kPressed, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
  // A knob would cover the slider's text: widget::level draws under it instead.
  set(kControl.faded(0), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  set(theme::kAccent, {ImGuiCol_CheckMark});
}

ImGuiStyle style_at(double ui_scale) {
  ImGuiStyle style;
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.ItemInnerSpacing = {7, 4};
  style.WindowRounding = style.PopupRounding = 8;
  style.FrameRounding = style.GrabRounding = 4;
  style.ScrollbarSize = 9;
  style.ScaleAllSizes(static_cast<float>(ui_scale));
  // The window smooths edges itself, and a soft fringe would treble the triangles.
  style.AntiAliasedFill = false;
  style.DisabledAlpha = 0.4F;
  set_colours(style);
  return style;
}

}  // namespace

Gui::Gui(Window& window) : window_(window) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

Gui::~Gui() { ImGui::DestroyContext(); }

void Gui::scale_to(double ui_scale) {
  ui_scale_ = ui_scale;
  ImGui::GetStyle() = style_at(ui_scale);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ImFontConfig config;
  config.OversampleH = 2;
  config.RasterizerMultiply = 1.15F;
  for (const FontKind& kind : kFonts) {
    atlas.AddFontFromFileTTF(font_file(kind.bold).c_str(), kind.size * ui_scale * kLinePerEm,
                             &config, kLetters.data());
  }
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
  window_.set_gui_texture(pixels, width, height);
}

void Gui::begin_frame(const Input& input, double elapsed_s, double ui_scale) {
  if (ui_scale != ui_scale_) scale_to(ui_scale);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = to_gui(Pixel{window_.area().width, window_.area().height});
  io.DeltaTime = std::max(elapsed_s, 1e-4);
  io.MousePos = input.pointer ? to_gui(*input.pointer) : ImVec2(-FLT_MAX, -FLT_MAX);
  io.MouseDown[ImGuiMouseButton_Left] = input.button_down;
  io.MouseWheel = input.wheel;
  ImGui::NewFrame();
}

void Gui::end_frame() {
  ImGui::Render();
  window_.draw_gui(*ImGui::GetDrawData());
}

ImFont* font_for(const TextStyle& style) {
  const ImVector<ImFont*>& fonts = ImGui::GetIO().Fonts->Fonts;
  const auto misfit = [&](int i) {
    return std::abs(fonts[i]->FontSize - style.size * kLinePerEm) +
           (kFonts[i].bold == style.bold ? 0 : 100);
  };
  int best = 0;
  for (int i = 1; i < fonts.size(); ++i) best = misfit(i) < misfit(best) ? i : best;
  return fonts[best];
}

GuiCanvas::~GuiCanvas() {
  if (clipped_) list_.PopClipRect();
}

void GuiCanvas::fill(Box box, Colour colour, double corner_radius) {
  list_.AddRectFilled(to_gui(Pixel{box.x, box.y}), to_gui(Pixel{box.right(), box.bottom()}),
                      to_gui(colour), corner_radius);
}

void GuiCanvas::line(std::span<const Pixel> points, double width, Colour colour) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    // A piece with no length has no direction, and would make a spike.
    if (i == 0 || (points[i] - points[i - 1]).length() > 0.05) list_.PathLineTo(to_gui(points[i]));
  }
  list_.PathStroke(to_gui(colour), 0, width);
}

void GuiCanvas::disc(Pixel centre, double radius, Colour colour) {
  list_.AddCircleFilled(to_gui(centre), radius, to_gui(colour), radius < 4 ? 8 : 24);
}

void GuiCanvas::convex_polygon(std::span<const Pixel> clockwise, Colour colour) {
  for (const Pixel point : clockwise) list_.PathLineTo(to_gui(point));
  list_.PathFillConvex(to_gui(colour));
}

void GuiCanvas::text(Pixel anchor, const std::string& words, const TextStyle& style) {
  const ImFont* font = font_for(style);
  const double shift = text_width(words, style) * static_cast<int>(style.align) / 2;
  const Pixel corner{std::round(anchor.x - shift), std::round(anchor.y - 0.53 * font->FontSize)};
  list_.AddText(font, font->FontSize, to_gui(corner), to_gui(style.colour), words.c_str());
}

void GuiCanvas::slanted_text(Pixel centre, double radians, const std::string& words,
                             const TextStyle& style, Colour rim) {
  // It is written level in the middle of the clip, where no letter is cut off, and then moved.
  const Pixel middle = (from_gui(list_.GetClipRectMin()) + from_gui(list_.GetClipRectMax())) * 0.5;
  const Pixel level{std::round(middle.x), std::round(middle.y)};
  const int first = list_.VtxBuffer.size();
  // A plate, since a rim would take the letters several times over.
  const Pixel half{text_width(words, style) / 2 + 1, 0.55 * style.size};
  fill({level.x - half.x, level.y - half.y, 2 * half.x, 2 * half.y}, rim.faded(0.85), 0);
  text(level, words, {style.size, style.colour, Align::centre, style.bold});
  const Pixel along{std::cos(radians), std::sin(radians)};
  if (radians == 0) centre = {std::round(centre.x), std::round(centre.y)};
  for (int i = first; i < list_.VtxBuffer.size(); ++i) {
    const Pixel from_middle = from_gui(list_.VtxBuffer[i].pos) - level;
    list_.VtxBuffer[i].pos =
        to_gui(centre + along * from_middle.x + along.to_the_right() * from_middle.y);
  }
}

double GuiCanvas::text_width(const std::string& words, const TextStyle& style) {
  const ImFont* font = font_for(style);
  return font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, words.c_str()).x;
}

void GuiCanvas::clip(Box box) {
  if (clipped_) list_.PopClipRect();
  list_.PushClipRect(to_gui(Pixel{box.x, box.y}), to_gui(Pixel{box.right(), box.bottom()}));
  clipped_ = true;
}

}  // namespace roadsense
