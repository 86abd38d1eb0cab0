#include "sim/render/map/street_names.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <string_view>
#include <unordered_map>

#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/road_shapes.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostPlaces = 16;

struct Named {
  std::string_view name;
  double importance = 0;
  std::vector<SegmentIndex> segments;
};

std::vector<SegmentIndex> places_among(const std::vector<SegmentIndex>& segments,
                                       const Network& network) {
  std::vector<SegmentIndex> places(std::min(segments.size(), kMostPlaces));
  Point middle;
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = segments[i * segments.size() / places.size()];
    middle.x += network.midpoint(places[i]).x / places.size();
    middle.y += network.midpoint(places[i]).y / places.size();
  }
  std::stable_sort(places.begin(), places.end(), [&](SegmentIndex a, SegmentIndex b) {
    return distance(network.midpoint(a), middle) < distance(network.midpoint(b), middle);
  });
  places.insert(places.end(), segments.begin(), segments.end());
  return places;
}

/// In lower case, and without the accents of Latin-1.
std::u32string folded(std::string_view text) {
  constexpr std::u32string_view kPlain =
      U"aaaaaaæceeeeiiiiðnooooo×ouuuuyþßaaaaaaæceeeeiiiiðnooooo÷ouuuuyþy";
  std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(std::string(text));
  for (char32_t& c : letters) {
    if (c >= U'À' && c <= U'ÿ') c = kPlain[c - U'À'];
    if ((c >= U'A' && c <= U'Z') || (c >= U'Α' && c <= U'Ω') || (c >= U'А' && c <= U'Я'))
      c += U'a' - U'A';
  }
  return letters;
}

/// Writes names where there is room for them.
class NameWriter {
 public:
  NameWriter(Canvas& canvas, const Camera& camera, std::span<const Pixel> markers)
      : canvas_(canvas), camera_(camera), markers_(markers), taken_(columns_ * rows_) {
    // Also clear of a long subtitle, the caveat and the key.
    const double ui = camera.ui_scale;
    cards_[0].width += 90 * ui;
    cards_[1] = {camera.pane.right() - 240 * ui, camera.pane.y, 240 * ui, 104 * ui};
    cards_[2].y -= 56 * ui;
    cards_[2].height += 56 * ui;
  }

  /// False if there is no room.
  bool write(const std::string& name, double width, Pixel at, Pixel along, const TextStyle& style) {
    const std::array ends{at - along * (width / 2), at + along * (width / 2)};
    const int pieces = 1 + static_cast<int>(width / cell_);
    const auto sample = [&](int i) { return ends[0] + along * (width * i / pieces); };
    for (int i = 0; i <= pieces; ++i) {
      if (!is_free(sample(i))) return false;
    }
    for (int i = 0; i <= pieces; ++i) take_around(sample(i));

    const auto is_on_it = [&](Pixel marker) {
      return std::abs(marker.x - at.x) < width + cell_ &&
             distance_to(ends, marker) < 14 * camera_.ui_scale;
    };
    if (std::ranges::any_of(markers_, is_on_it)) return true;
    canvas_.slanted_text(at, std::atan2(along.y, along.x), name, style,
                         camera_.theme->ground.faded(0.85));
    return true;
  }

 private:
  /// A name keeps others away by so many cells.
  static constexpr std::size_t kReach = 2;

  std::size_t cell_of(Pixel p) const {
    return static_cast<std::size_t>((p.y - corner_.y) / cell_) * columns_ +
           static_cast<std::size_t>((p.x - corner_.x) / cell_);
  }

  bool is_free(Pixel p) const {
    const Box pane = camera_.pane;
    return Box{pane.x + cell_, pane.y + cell_, pane.width - 2 * cell_, pane.height - 2 * cell_}
               .holds(p) &&
           !taken_[cell_of(p)] &&
           std::ranges::none_of(cards_, [&](Box card) { return card.holds(p); });
  }

  void take_around(Pixel p) {
    const std::size_t first = cell_of(p) - kReach * (columns_ + 1);
    for (std::size_t row = 0; row <= 2 * kReach; ++row) {
      for (std::size_t column = 0; column <= 2 * kReach; ++column)
        taken_[first + row * columns_ + column] = true;
    }
  }

  /// The cells move with the ground, so that panning leaves the names where they are.
  Pixel first_cell() const {
    const Pixel origin = camera_.to_screen({});
    const auto snapped = [&](double edge, double anchor) {
      return anchor + cell_ * (std::floor((edge - anchor) / cell_) - kReach);
    };
    return {snapped(camera_.pane.x, origin.x), snapped(camera_.pane.y, origin.y)};
  }

  Canvas& canvas_;
  const Camera& camera_;
  std::span<const Pixel> markers_;
  std::array<Box, 4> cards_ = card_corners(camera_.pane, camera_.ui_scale);
  double cell_ = 12 * camera_.ui_scale;
  Pixel corner_ = first_cell();
  std::size_t columns_ = static_cast<std::size_t>(camera_.pane.width / cell_) + 2 * kReach + 2;
  std::size_t rows_ = static_cast<std::size_t>(camera_.pane.height / cell_) + 2 * kReach + 2;
  std::vector<bool> taken_;
};

void write_places(NameWriter& writer, Canvas& canvas, const Basemap& basemap, const Camera& camera,
                  std::size_t most) {
  for (const Basemap::Place& place : basemap.places) {
    const Pixel at = camera.to_screen(place.at);
    if (!camera.pane.holds(at)) continue;
    const TextStyle style{(place.rank < 2 ? 14 : 11) * camera.ui_scale, camera.theme->quiet_text,
                          Align::centre, true};
    if (writer.write(place.name, canvas.text_width(place.name, style), at, {1, 0}, style) &&
        --most == 0)
      return;
  }
}

bool write_street(NameWriter& writer, const Street& street, double width, const TextStyle& style,
                  const RoadShapes& roads, const Camera& camera) {
  std::size_t tries = 0;
  for (const SegmentIndex s : street.segments) {
    const Pixel middle = camera.to_screen(roads.network().midpoint(s));
    if (!camera.pane.holds(middle)) continue;
    if (++tries > kMostPlaces) break;
    const Polyline line = part_of(roads.lines_of(s, camera).front(), 0.25, 0.75);
    Pixel along = line.back() - line.front();
    if (along.length() == 0) continue;
    along = along * ((along.x < 0 ? -1 : 1) / along.length());
    // Beside the road, whose colour is what the picture is for.
    const double aside = 1.2 * roads.width_of(s, camera) + 8 * camera.ui_scale;
    if (writer.write(street.name, width, middle - along.to_the_right() * aside, along, style))
      return true;
  }
  return false;
}

}  // namespace

std::vector<Street> streets_of(const Network& network, std::span<const double> weights) {
  std::vector<Named> named;
  std::unordered_map<std::string_view, std::size_t> index_of;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const Segment& segment = network.segment(s);
    if (segment.name.empty()) continue;
    const auto [found, is_new] = index_of.try_emplace(segment.name, named.size());
    if (is_new) named.push_back({segment.name});
    // By the shape, since a replay has no lengths. A lone point counts a little.
    const double length_m = 1 + distance(segment.shape.front(), segment.shape.back());
    named[found->second].importance += length_m * std::pow(weights[s], 3);
    named[found->second].segments.push_back(s);
  }
  std::stable_sort(named.begin(), named.end(),
                   [](const Named& a, const Named& b) { return a.importance > b.importance; });
  std::vector<Street> streets(named.size());
  for (std::size_t i = 0; i < streets.size(); ++i) {
    const Point start = network.midpoint(named[i].segments.front());
    streets[i] = {
        std::string(named[i].name), places_among(named[i].segments, network), {start, start}};
    for (const SegmentIndex s : named[i].segments) {
      for (const Point point : network.segment(s).shape) streets[i].extent.include(point);
    }
  }
  return streets;
}

std::vector<const Street*> find_streets(std::span<const Street> streets, std::string_view words) {
  const std::u32string wanted = folded(words);
  std::vector<const Street*> found;
  for (const Street& street : streets) {
    const std::u32string name = folded(street.name);
    if (name.find(wanted) != std::u32string::npos)
      found.insert(name == wanted ? found.begin() : found.end(), &street);
  }
  return found;
}

void draw_names(Canvas& canvas, const RoadShapes& roads, const Camera& camera,
                std::span<const Pixel> markers) {
  constexpr double kPixelsToAName = 36'000;
  const double ui = camera.ui_scale;
  const auto most = 1 + static_cast<std::size_t>(camera.pane.width * camera.pane.height /
                                                 (kPixelsToAName * ui * ui));
  NameWriter writer(canvas, camera, markers);
  write_places(writer, canvas, roads.surroundings().basemap(), camera, 1 + most / 2);

  const TextStyle style{11.5 * ui, camera.theme->text, Align::centre};
  const Extent view = camera.visible(0);
  std::size_t written = 0;
  std::size_t tried = 0;
  for (const Street& street : roads.streets()) {
    if (!street.extent.meets(view)) continue;
    if (++tried > 6 * most || written == most) return;
    const double width = canvas.text_width(street.name, style);
    const double length =
        distance(street.extent.south_west, street.extent.north_east) * camera.pixels_per_m;
    // A name much longer than its street would seem to be another's. A lone point has no length.
    if (length > 0 && length < 0.8 * width) continue;
    written += write_street(writer, street, width, style, roads, camera) ? 1 : 0;
  }
}

}  // namespace roadsense
