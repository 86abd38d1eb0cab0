#pragma once

#include <array>
#include <map>
#include <string>

#include "sim/io/network/ways.hpp"

namespace roadsense {

/// Unpacks ogr2ogr's `other_tags`, and makes lists written as text into `30;50`.
void unpack_properties(TagMap& properties);

/// Reads the properties of GIS features and of graphs' edges, under the names that the user gives
/// or the usual ones, as OpenStreetMap's tags.
class Properties {
 public:
  /// What a feature says besides.
  struct Others {
    std::string id;
    std::string direction;
    /// From a property such as `dir`, which may as well hold something else.
    std::string likely_direction;
    std::string from_node;
    std::string to_node;
    /// Why its class is none for cars, if so.
    std::string_view reason_left_out;
    /// Its class is not in OpenStreetMap's terms, in which service roads are driveways.
    bool has_own_class = false;
    /// Its nodes have the names that transport models give those of a directed link.
    bool has_model_names = false;
  };

  explicit Properties(const NetworkOptions& options);

  /// The keys of `tags` are in lower case.
  Others translate(TagMap& tags);
  bool has_direction() const { return is_found_[kDirection]; }
  /// Throws if a name that the user gave was never seen.
  void check_chosen_names() const;
  /// The draft has been placed on Earth, if it can be.
  void report(const NetworkDraft& draft, const Warn& warn) const;

 private:
  enum Role : std::uint8_t {
    kId,
    kDirection,
    kLikelyDirection,
    kLimit,
    kForwardLimit,
    kBackwardLimit,
    kClass,
    kName,
    kLanes,
    kFrom,
    kTo,
    kUses,
    kRoles
  };
  struct Meaning {
    Role role = kRoles;
    /// Of several properties for one role, the lowest counts.
    std::size_t rank = 0;
    std::optional<double> unit_kmh;
  };
  struct Found {
    const std::string* key = nullptr;
    std::string value;
    Meaning meaning;
  };

  const Meaning& meaning_of(const std::string& key);
  void translate_class(const Found& found, TagMap& tags, Others& others);
  void translate_limit(const Found& found, const char* tag, TagMap& tags);

  const NetworkOptions& options_;
  /// For each role, the name that the user gave, and the usual ones.
  std::array<std::pair<std::string, std::string_view>, kRoles> names_;
  std::array<bool, kRoles> is_found_{};
  std::map<std::string, Meaning> meanings_;
  std::string limit_without_unit_;
  std::string unknown_class_;
};

}  // namespace roadsense
