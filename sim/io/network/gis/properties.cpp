#include "sim/io/network/gis/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/io/geo/projection.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace names = usual_names;

/// The quoted texts of `"key"=>"value",...` or of a flat JSON object, two by two.
void add_packed_tags(const std::string& packed, TagMap& tags) {
  std::vector<std::string> texts;
  bool in_text = false;
  for (std::size_t i = 0; i < packed.size(); ++i) {
    if (packed[i] == '"') {
      in_text = !in_text;
      if (in_text) texts.emplace_back();
    } else if (in_text) {
      texts.back() += packed[packed[i] == '\\' && i + 1 < packed.size() ? ++i : i];
    }
    if (in_text || texts.size() < 2) continue;
    const std::string key = lower_case(texts[0]);
    if (tags_in(tags)(key.c_str()).empty()) add_tag(tags, key, texts[1]);
    texts.clear();
  }
}

bool is_not_for_cars(const std::vector<std::string>& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    return is_one_of(word,
                     {"footway",   "footpath", "sidewalk", "crosswalk",  "walkway",     "path",
                      "trail",     "steps",    "stairs",   "pedestrian", "cycleway",    "bikeway",
                      "bridleway", "busway",   "track",    "rail",       "railway",     "railroad",
                      "tram",      "ferry",    "centroid", "proposed",   "construction"});
  });
}

/// A list of words, or AequilibraE's letters, in which c is for cars.
bool excludes_cars(std::string_view uses) {
  return !uses.empty() && (uses.find_first_not_of("bwt") == std::string_view::npos ||
                           std::ranges::all_of(split(uses, ",;| "), is_use_without_cars));
}

/// OpenStreetMap's word for a class such as `Minor Arterial` or `Local Street`.
std::string highway_in(const std::vector<std::string>& words) {
  const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
  if (has("alley") || has("driveway")) return "service";
  if (has("arterial") && has("minor")) return "secondary";
  if (has("ramp")) return "motorway_link";
  for (const std::string& word : words) {
    if (word != "road" && road_class_of(word) != RoadClass::unknown) return word;
  }
  return "";
}

}  // namespace

void unpack_properties(TagMap& properties) {
  for (const char* key : {"other_tags", "all_tags", "tags"}) {
    if (auto packed = properties.extract(key)) add_packed_tags(packed.mapped(), properties);
  }
  for (auto& [key, value] : properties) {
    // An id stays as it is written.
    if (key != "segment" && !key.ends_with("id")) value = python_value_as_tag(value);
  }
}

Properties::Properties(const NetworkOptions& options) : options_(options) {
  const NetworkColumns& chosen = options.columns;
  names_ = {{{chosen.id, names::kFeatureId},
             {chosen.direction, names::kOneWay},
             {"", chosen.direction.empty() ? names::kModelDirection : ""},
             {chosen.limit, names::kFeatureLimit},
             {"", chosen.limit.empty() ? names::kForwardLimit : ""},
             {"", chosen.limit.empty() ? names::kBackwardLimit : ""},
             {chosen.road_class, names::kFeatureClass},
             {chosen.name, names::kRoadName},
             {chosen.lanes, names::kLanes},
             {chosen.from, names::kFromNode},
             {chosen.to, names::kToNode},
             {"", names::kUses}}};
}

const Properties::Meaning& Properties::meaning_of(const std::string& key) {
  const auto [entry, is_new] = meanings_.try_emplace(key);
  Meaning& meaning = entry->second;
  if (!is_new) return meaning;
  if (meanings_.size() > input_limit::kPartsOfOneRoad)
    throw InputError("has more kinds of properties than any map");
  const Cells header(&key, 1);
  const bool is_chosen = std::ranges::any_of(names_, [&](const auto& given) {
    return !given.first.empty() && find_column(header, bare_name(lower_case(given.first)));
  });
  for (std::size_t role = 0; role < kRoles && meaning.role == kRoles; ++role) {
    const auto& [chosen, usual] = names_[role];
    if (is_chosen == chosen.empty()) continue;
    const bool is_speed = role >= kLimit && role <= kBackwardLimit;
    const std::string wanted = is_chosen ? bare_name(lower_case(chosen)) : std::string(usual);
    std::size_t rank = 0;
    for (const std::string_view name : split(wanted, " ")) {
      // Ids go by their exact names. A Shapefile keeps ten letters of the others.
      const bool fits = role == kId && !is_chosen ? key == name
                        : is_speed ? find_column(header, name, &speed_unit_kmh).has_value()
                                   : find_column(header, name).has_value();
      if (fits || (role != kId && key.size() == 10 && name.starts_with(key))) {
        meaning = {static_cast<Role>(role), rank,
                   is_speed ? take_unit(key, &speed_unit_kmh).unit : std::nullopt};
        is_found_[role] = true;
        break;
      }
      ++rank;
    }
  }
  // MATSim's, in one word.
  if (key == "freespeed") meaning.unit_kmh = kKmhInMetrePerSecond;
  return meaning;
}

void Properties::translate_class(const Found& found, TagMap& tags, Others& others) {
  if (*found.key == "highway") return;
  const std::string kind = lower_case(found.value.substr(0, found.value.find(';')));
  const std::vector<std::string> words = words_of(kind);
  others.has_own_class = *found.key != "fclass" && options_.columns.road_class.empty();
  std::string& highway = tags["highway"];
  highway = road_class_of(kind) != RoadClass::unknown ? kind : highway_in(words);
  if (highway.empty() && is_not_for_cars(words)) others.reason_left_out = "ways not meant for cars";
  if (highway.empty() && others.reason_left_out.empty() && unknown_class_.empty())
    unknown_class_ = found.value;
}

void Properties::translate_limit(const Found& found, const char* tag, TagMap& tags) {
  const std::optional<double> unit_kmh =
      options_.speed_unit_kmh ? options_.speed_unit_kmh : found.meaning.unit_kmh;
  const std::optional<double> number = parse_number(found.value);
  if (number && !unit_kmh && !found.key->starts_with("maxspeed")) limit_without_unit_ = *found.key;
  const std::optional<double> limit_kmh =
      parse_maxspeed_kmh(number ? fmt::to_string(*number) : found.value, unit_kmh.value_or(1));
  tags[tag] = limit_kmh ? fmt::format("{}", *limit_kmh) : found.value;
}

Properties::Others Properties::translate(TagMap& tags) {
  std::array<Found, kRoles> found;
  for (const auto& [key, value] : tags) {
    const Meaning& meaning = meaning_of(key);
    if (meaning.role == kRoles || value.empty()) continue;
    // Tables that must have a number write 0 for a limit that is not known.
    if (meaning.role >= kLimit && meaning.role <= kBackwardLimit &&
        parse_number(value).value_or(1) <= 0)
      continue;
    Found& best = found[meaning.role];
    if (best.key == nullptr || meaning.rank < best.meaning.rank) best = {&key, value, meaning};
  }
  Others others{found[kId].value, found[kDirection].value, found[kLikelyDirection].value,
                found[kFrom].value, found[kTo].value};
  others.has_model_names = found[kFrom].meaning.rank < names::kModelNodeNames;
  if (!options_.columns.road_class.empty() && found[kClass].key == nullptr) tags["highway"].clear();
  if (found[kClass].key != nullptr) translate_class(found[kClass], tags, others);
  if (excludes_cars(lower_case(found[kUses].value)))
    others.reason_left_out = "links closed to cars";
  tags["maxspeed"].clear();
  for (const auto& [role, tag] : {std::pair{kLimit, "maxspeed"},
                                  {kForwardLimit, "maxspeed:forward"},
                                  {kBackwardLimit, "maxspeed:backward"}}) {
    if (found[role].key != nullptr) translate_limit(found[role], tag, tags);
  }
  tags["name"] = found[kName].value;
  tags["lanes"] = found[kLanes].value;
  return others;
}

void Properties::check_chosen_names() const {
  for (std::size_t role = 0; role < kRoles; ++role) {
    if (names_[role].first.empty() || is_found_[role]) continue;
    std::vector<std::string> keys;
    keys.reserve(meanings_.size());
    for (const auto& meaning : meanings_) keys.push_back(meaning.first);
    throw InputError(fmt::format("no property {}, which network.columns names, among {}",
                                 in_quotes(names_[role].first), listed(keys)));
  }
}

void Properties::report(const NetworkDraft& draft, const Warn& warn) const {
  const std::string file = options_.file.string();
  if (!unknown_class_.empty() && !options_.columns.road_class.empty()) {
    warn(fmt::format("{}: classes such as {} are not known, so those roads have the class unknown",
                     file, in_quotes(unknown_class_)));
  }
  if (!limit_without_unit_.empty() && draft.projection && !draft.segments.empty() &&
      draft.projection->to_earth(draft.segments.front().shape.front()).is_where_mph_is_used()) {
    warn(
        fmt::format("{}: {} has no unit, and is taken as km/h though signs here are in mph; "
                    "network.speed_unit settles it",
                    file, in_quotes(limit_without_unit_)));
  }
}

}  // namespace roadsense
