#include "sim/viewer/road_mesh.hpp"

#include <numbers>
#include <stdexcept>

#include "sim/render/canvas/polyline.hpp"

namespace roadsense {

void RoadMesh::refill(const std::function<void(Surface&)>& paint) {
  vertices_.clear();
  paint(*this);
  if (vertices_.empty()) return;
  const bool has_room =
      buffer_.getVertexCount() >= vertices_.size() || buffer_.create(vertices_.size());
  if (!has_room || !buffer_.update(vertices_.data(), vertices_.size(), 0)) {
    throw std::runtime_error("the graphics driver has no vertex buffer for the roads");
  }
}

void RoadMesh::draw(sf::RenderTarget& target) const {
  if (!vertices_.empty()) target.draw(buffer_, 0, vertices_.size(), sf::BlendNone);
}

void RoadMesh::convex_polygon(std::span<const Pixel> clockwise, Colour colour) {
  for (std::size_t i = 2; i < clockwise.size(); ++i)
    add_triangle(clockwise[0], clockwise[i - 1], clockwise[i], colour);
}

void RoadMesh::line(std::span<const Pixel> points, double width, Colour colour) {
  // A round end is worth its triangles only where it can be seen.
  const bool round_ends = width >= 2;
  Pixel side = right_of_corner(points, 0) * (width / 2);
  if (round_ends) add_cap(points.front(), side, colour);
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Pixel next_side = right_of_corner(points, i) * (width / 2);
    add_triangle(points[i - 1] - side, points[i - 1] + side, points[i] + next_side, colour);
    add_triangle(points[i - 1] - side, points[i] + next_side, points[i] - next_side, colour);
    side = next_side;
  }
  if (round_ends) add_cap(points.back(), side * -1, colour);
}

void RoadMesh::add_cap(Pixel end, Pixel side, Colour colour) {
  const int pieces = side.length() < 4 ? 3 : 8;
  const double cosine = std::cos(std::numbers::pi / pieces);
  const double sine = std::sin(std::numbers::pi / pieces);
  Pixel spoke = side * cosine + side.to_the_right() * sine;
  for (int piece = 1; piece < pieces; ++piece) {
    const Pixel next = spoke * cosine + spoke.to_the_right() * sine;
    add_triangle(end + side, end + spoke, end + next, colour);
    spoke = next;
  }
}

void RoadMesh::add_triangle(Pixel a, Pixel b, Pixel c, Colour colour) {
  const sf::Color paint(colour.r, colour.g, colour.b);
  for (const Pixel p : {a, b, c}) {
    vertices_.push_back({{static_cast<float>(p.x), static_cast<float>(p.y)}, paint});
  }
}

}  // namespace roadsense
