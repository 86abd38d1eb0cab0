#pragma once

#include <memory>
#include <roadsense/network.hpp>
#include <string>

namespace roadsense {

/// Degrees east and north, on WGS 84.
struct LonLat {
  double longitude = 0;
  double latitude = 0;

  bool on_earth() const;
  /// Roughly, the contiguous United States and Britain.
  bool is_where_mph_is_used() const;
};

/// Between a plane and the Earth. Any number of threads may use one.
class Projection {
 public:
  /// A plane in true metres around `centre`, with north up.
  explicit Projection(LonLat centre);
  /// `crs` is anything that PROJ knows, such as EPSG:3735. Plane points are its own plus `offset`.
  /// Throws InputError if PROJ does not know it.
  explicit Projection(const std::string& crs, Point offset = {});
  ~Projection();

  /// Both give infinities for a place that the projection cannot hold.
  Point to_plane(LonLat place) const;
  LonLat to_earth(Point point) const;
  Point offset() const { return offset_; }

 private:
  struct Transform;
  std::unique_ptr<Transform> transform_;
  Point offset_;
};

}  // namespace roadsense
