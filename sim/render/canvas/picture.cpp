#include "sim/render/canvas/picture.hpp"

#include <cairo-pdf.h>
#include <cairo.h>
#include <png.h>

#include <boost/locale/encoding_utf.hpp>
#include <cstring>
#include <numbers>
#include <stdexcept>

namespace roadsense {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

void check(cairo_status_t status) {
  if (status == CAIRO_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cannot draw a picture: ") + cairo_status_to_string(status));
}

/// A file's name need not be UTF-8, and Cairo draws nothing more after such a byte.
std::string drawable(const std::string& words) {
  return boost::locale::conv::utf_to_utf<char>(words);
}

}  // namespace

struct Picture::Cairo {
  Cairo(int width, int height, Medium medium)
      : surface(medium == Medium::pdf
                    ? cairo_pdf_surface_create_for_stream(append, &written, width, height)
                    : cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height)),
        pen(cairo_create(surface)) {}
  Cairo(const Cairo&) = delete;
  Cairo& operator=(const Cairo&) = delete;
  ~Cairo() {
    cairo_destroy(pen);
    cairo_surface_destroy(surface);
  }

  static cairo_status_t append(void* target, const unsigned char* data, unsigned length) {
    static_cast<std::string*>(target)->append(reinterpret_cast<const char*>(data), length);
    return CAIRO_STATUS_SUCCESS;
  }
  void use(Colour c) const {
    cairo_set_source_rgba(pen, c.r / 255.0, c.g / 255.0, c.b / 255.0, c.a / 255.0);
  }
  void trace(std::span<const Pixel> points) const {
    cairo_new_path(pen);
    for (const Pixel point : points) cairo_line_to(pen, point.x, point.y);
  }
  void fill(Colour colour) const {
    use(colour);
    cairo_fill(pen);
  }

  std::string written;
  cairo_surface_t* surface;
  cairo_t* pen;
};

Picture::Picture(int width, int height, Medium medium)
    : cairo_(std::make_unique<Cairo>(width, height, medium)) {
  check(cairo_status(cairo_->pen));
  cairo_set_line_cap(cairo_->pen, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo_->pen, CAIRO_LINE_JOIN_ROUND);
  // A picture is shown on any screen at any size, so its text is not fitted to this one's pixels.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_set_font_options(cairo_->pen, options);
  cairo_font_options_destroy(options);
}

Picture::~Picture() = default;

void Picture::fill(Box box, Colour colour, double corner_radius) {
  cairo_t* pen = cairo_->pen;
  const double r = corner_radius;
  cairo_new_path(pen);
  if (r == 0) {
    cairo_rectangle(pen, box.x, box.y, box.width, box.height);
    return cairo_->fill(colour);
  }
  cairo_arc(pen, box.right() - r, box.bottom() - r, r, 0, kQuarterTurn);
  cairo_arc(pen, box.x + r, box.bottom() - r, r, kQuarterTurn, 2 * kQuarterTurn);
  cairo_arc(pen, box.x + r, box.y + r, r, 2 * kQuarterTurn, 3 * kQuarterTurn);
  cairo_arc(pen, box.right() - r, box.y + r, r, 3 * kQuarterTurn, 4 * kQuarterTurn);
  cairo_->fill(colour);
}

void Picture::line(std::span<const Pixel> points, double width, Colour colour) {
  cairo_->trace(points);
  cairo_->use(colour);
  cairo_set_line_width(cairo_->pen, width);
  cairo_stroke(cairo_->pen);
}

void Picture::disc(Pixel centre, double radius, Colour colour) {
  cairo_new_path(cairo_->pen);
  cairo_arc(cairo_->pen, centre.x, centre.y, radius, 0, 4 * kQuarterTurn);
  cairo_->fill(colour);
}

void Picture::convex_polygon(std::span<const Pixel> clockwise, Colour colour) {
  cairo_->trace(clockwise);
  cairo_->fill(colour);
}

void Picture::fill_rings(std::span<const Polyline> rings, Colour colour) {
  cairo_t* pen = cairo_->pen;
  cairo_new_path(pen);
  for (const Polyline& ring : rings) {
    cairo_new_sub_path(pen);
    for (const Pixel point : ring) cairo_line_to(pen, point.x, point.y);
  }
  cairo_set_fill_rule(pen, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_->fill(colour);
  cairo_set_fill_rule(pen, CAIRO_FILL_RULE_WINDING);
}

void Picture::text(Pixel anchor, const std::string& words, const TextStyle& style) {
  const double shift = text_width(words, style) * static_cast<int>(style.align) / 2;
  // Capitals are about 0.72 of the font's size tall.
  cairo_move_to(cairo_->pen, anchor.x - shift, anchor.y + 0.36 * style.size);
  cairo_->use(style.colour);
  cairo_show_text(cairo_->pen, drawable(words).c_str());
}

void Picture::slanted_text(Pixel centre, double radians, const std::string& words,
                           const TextStyle& style, Colour rim) {
  cairo_t* pen = cairo_->pen;
  const double width = text_width(words, style);
  cairo_save(pen);
  cairo_translate(pen, centre.x, centre.y);
  cairo_rotate(pen, radians);
  cairo_new_path(pen);
  cairo_move_to(pen, -width / 2, 0.36 * style.size);
  cairo_text_path(pen, drawable(words).c_str());
  cairo_->use(rim);
  cairo_set_line_width(pen, style.size / 3);
  cairo_stroke_preserve(pen);
  cairo_->fill(style.colour);
  cairo_restore(pen);
}

double Picture::text_width(const std::string& words, const TextStyle& style) {
  cairo_select_font_face(cairo_->pen, kFontFamily, CAIRO_FONT_SLANT_NORMAL,
                         style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo_->pen, style.size);
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo_->pen, drawable(words).c_str(), &extents);
  return extents.x_advance;
}

void Picture::clip(Box box) {
  cairo_reset_clip(cairo_->pen);
  cairo_new_path(cairo_->pen);
  cairo_rectangle(cairo_->pen, box.x, box.y, box.width, box.height);
  cairo_clip(cairo_->pen);
}

Box Picture::area() const {
  return {0, 0, static_cast<double>(cairo_image_surface_get_width(cairo_->surface)),
          static_cast<double>(cairo_image_surface_get_height(cairo_->surface))};
}

std::string_view Picture::pixels() const {
  check(cairo_status(cairo_->pen));
  cairo_surface_flush(cairo_->surface);
  return {reinterpret_cast<const char*>(cairo_image_surface_get_data(cairo_->surface)),
          static_cast<std::size_t>(4 * area().width * area().height)};
}

Colour Picture::colour_at(Pixel pixel) const {
  const double index = std::floor(pixel.y) * area().width + std::floor(pixel.x);
  std::uint32_t word = 0;
  std::memcpy(&word, &pixels().at(4 * static_cast<std::size_t>(index)), sizeof word);
  return {static_cast<std::uint8_t>(word >> 16U), static_cast<std::uint8_t>(word >> 8U),
          static_cast<std::uint8_t>(word)};
}

std::string Picture::png() const {
  const std::string_view words = pixels();
  std::vector<std::uint8_t> rgb(words.size() / 4 * 3);
  for (std::size_t i = 0; i < words.size() / 4; ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, words.data() + 4 * i, sizeof word);
    rgb[3 * i] = static_cast<std::uint8_t>(word >> 16U);
    rgb[3 * i + 1] = static_cast<std::uint8_t>(word >> 8U);
    rgb[3 * i + 2] = static_cast<std::uint8_t>(word);
  }
  // Cairo's own writer tries every filter on every row, which takes longer than the drawing.
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(area().width),
                  .height = static_cast<png_uint_32>(area().height),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0)
    throw std::runtime_error(std::string("cannot write a picture: ") + image.message);
  return bytes.substr(0, size);
}

std::string Picture::pdf() {
  check(cairo_status(cairo_->pen));
  // With no date of its own, the same drawing is the same file.
  cairo_pdf_surface_set_metadata(cairo_->surface, CAIRO_PDF_METADATA_CREATE_DATE,
                                 "2000-01-01T00:00:00Z");
  cairo_surface_finish(cairo_->surface);
  check(cairo_surface_status(cairo_->surface));
  return cairo_->written;
}

}  // namespace roadsense
