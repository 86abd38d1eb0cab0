#pragma once

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Vertex.hpp>
#include <SFML/Graphics/VertexBuffer.hpp>
#include <functional>
#include <vector>

#include "sim/render/canvas/canvas.hpp"

namespace roadsense {

/// Opaque shapes as triangles in a vertex buffer, which can be drawn again and again.
class RoadMesh final : public Surface {
 public:
  /// Replaces its shapes by those that `paint` draws.
  void refill(const std::function<void(Surface&)>& paint);
  void draw(sf::RenderTarget& target) const;

  void line(std::span<const Pixel> points, double width, Colour colour) override;
  void convex_polygon(std::span<const Pixel> clockwise, Colour colour) override;

 private:
  void add_cap(Pixel end, Pixel side, Colour colour);
  void add_triangle(Pixel a, Pixel b, Pixel c, Colour colour);

  std::vector<sf::Vertex> vertices_;
  sf::VertexBuffer buffer_{sf::PrimitiveType::Triangles, sf::VertexBuffer::Usage::Stream};
};

}  // namespace roadsense
