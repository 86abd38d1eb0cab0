#include "sim/render/canvas/svg_canvas.hpp"

#include <fmt/format.h>

#include <array>
#include <numbers>
#include <utility>

#include "sim/render/canvas/markup.hpp"

namespace roadsense {
namespace {

/// `property` is `fill` or `stroke`.
std::string paint(std::string_view property, Colour colour) {
  std::string text =
      fmt::format(R"({}="#{:02x}{:02x}{:02x}")", property, colour.r, colour.g, colour.b);
  if (colour.a < 255) text += fmt::format(R"( {}-opacity="{:.2f}")", property, colour.a / 255.0);
  return text;
}

std::string point_list(std::span<const Pixel> points) {
  std::string text;
  for (const Pixel p : points) text += fmt::format("{:.1f},{:.1f} ", p.x, p.y);
  return text;
}

std::string placement(Box box) {
  return fmt::format(R"(x="{:g}" y="{:g}" width="{:g}" height="{:g}")", box.x, box.y, box.width,
                     box.height);
}

}  // namespace

SvgCanvas::SvgCanvas(int width, int height, const std::string& title)
    : markup_(fmt::format(
          R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
          R"(role="img" font-family="{2}, Helvetica, Arial, sans-serif" stroke-linejoin="round">)"
          "<title>{3}</title>\n",
          width, height, kFontFamily, escape_markup(title))) {}

void SvgCanvas::fill(Box box, Colour colour, double corner_radius) {
  markup_ += fmt::format("<rect {} rx=\"{:g}\" {}/>\n", placement(box), corner_radius,
                         paint("fill", colour));
}

void SvgCanvas::line(std::span<const Pixel> points, double width, Colour colour) {
  markup_ += fmt::format("<polyline points=\"{}\" fill=\"none\" {} stroke-width=\"{:g}\"/>\n",
                         point_list(points), paint("stroke", colour), width);
}

void SvgCanvas::disc(Pixel centre, double radius, Colour colour) {
  markup_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:g}\" {}/>\n", centre.x,
                         centre.y, radius, paint("fill", colour));
}

void SvgCanvas::convex_polygon(std::span<const Pixel> clockwise, Colour colour) {
  markup_ +=
      fmt::format("<polygon points=\"{}\" {}/>\n", point_list(clockwise), paint("fill", colour));
}

void SvgCanvas::text(Pixel anchor, const std::string& words, const TextStyle& style) {
  constexpr std::array kAnchors{"start", "middle", "end"};
  constexpr double kMiddleToBaseline = 0.35;
  markup_ += fmt::format(
      "<text x=\"{:.1f}\" y=\"{:.1f}\" font-size=\"{:g}\" text-anchor=\"{}\" {}{}>{}</text>\n",
      anchor.x, anchor.y + kMiddleToBaseline * style.size, style.size,
      kAnchors.at(static_cast<std::size_t>(style.align)), paint("fill", style.colour),
      style.bold ? " font-weight=\"bold\"" : "", escape_markup(words));
}

void SvgCanvas::fill_rings(std::span<const Polyline> rings, Colour colour) {
  markup_ += "<path d=\"";
  for (const Polyline& ring : rings) markup_ += 'M' + point_list(ring) + 'Z';
  markup_ += fmt::format("\" fill-rule=\"evenodd\" {}/>\n", paint("fill", colour));
}

void SvgCanvas::slanted_text(Pixel centre, double radians, const std::string& words,
                             const TextStyle& style, Colour rim) {
  markup_ += fmt::format(
      R"svg(<g transform="rotate({:.1f} {:.1f} {:.1f})" paint-order="stroke" {} stroke-width="{:g}">)svg",
      radians * 180 / std::numbers::pi, centre.x, centre.y, paint("stroke", rim), style.size / 3);
  text(centre, words, {style.size, style.colour, Align::centre, style.bold});
  markup_ += "</g>";
}

double SvgCanvas::text_width(const std::string& words, const TextStyle& style) {
  return guess_text_width(words, style.size);
}

void SvgCanvas::clip(Box box) {
  // An inner viewport clips without an id, which would clash with another drawing's in one page.
  if (std::exchange(clipped_, true)) markup_ += "</svg>";
  markup_ += fmt::format("<svg {} viewBox=\"{:g} {:g} {:g} {:g}\">\n", placement(box), box.x, box.y,
                         box.width, box.height);
}

std::string SvgCanvas::svg() const { return markup_ + (clipped_ ? "</svg></svg>\n" : "</svg>\n"); }

double guess_text_width(const std::string& words, double size) {
  double ems = 0;
  for (const unsigned char byte : words) {
    if (byte >= 0xE0) {
      ems += 1;  // Three bytes or more: mostly scripts whose characters are square.
    } else if ((byte & 0xC0) != 0x80) {
      ems += byte >= 'A' && byte <= 'Z' ? 0.75 : 0.58;
    }
  }
  return ems * size;
}

}  // namespace roadsense
