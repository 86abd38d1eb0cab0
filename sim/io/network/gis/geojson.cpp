#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <istream>
#include <nlohmann/json.hpp>
#include <streambuf>

#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/gis/line_features.hpp"
#include "sim/io/network/gis/overture.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::json;

/// Feeds the parser, which would hold a text or a run of spaces of any length.
class JsonBytes : public std::streambuf {
 public:
  explicit JsonBytes(const std::filesystem::path& file)
      : file_(file, input_limit::kStreamedBytes, Growth::limited) {}

  void start_feature() { bytes_in_feature_ = 0; }
  /// False at the end of the file.
  bool skip_to_value() {
    while (sgetc() >= 0 && sgetc() <= ' ') sbumpc();
    return sgetc() >= 0;
  }
  /// The text from the `bracket` that was just read, up to the last byte read before take_copy().
  void start_copy(char bracket) {
    copy_ = std::string(1, bracket);
    copy_from_ = gptr() - eback();
  }
  std::string take_copy() { return std::exchange(copy_, "").append(eback() + copy_from_, gptr()); }
  bool has_ended() const { return piece_.empty(); }
  std::size_t line() const { return 1 + lines_before_ + std::count(eback(), gptr(), '\n'); }

 private:
  int_type underflow() override {
    lines_before_ += std::count(piece_.begin(), piece_.end(), '\n');
    if (!copy_.empty()) copy_.append(piece_, std::exchange(copy_from_, 0));
    piece_ = file_.read();
    setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
    if ((bytes_in_feature_ += piece_.size()) > input_limit::kRecordBytes) {
      throw InputError(fmt::format("a feature holds more than the limit of {} MiB",
                                   input_limit::kRecordBytes >> 20));
    }
    return piece_.empty() ? traits_type::eof() : traits_type::to_int_type(piece_.front());
  }

  InputFile file_;
  std::string piece_;
  std::string copy_;
  std::size_t copy_from_ = 0;
  std::size_t lines_before_ = 0;
  std::size_t bytes_in_feature_ = 0;
};

/// Takes the parser's events, and holds one feature at a time. The features are those of a
/// collection, or themselves the outermost values, as in a sequence with one on each line.
class GeoJsonEvents {
 public:
  GeoJsonEvents(const std::filesystem::path& file, LineFeatures& lines)
      : file_(file), bytes_(file), lines_(lines) {}

  /// Gives the coordinate system. RFC 7946 allows degrees only, but GIS tools still state others.
  std::string read() {
    std::istream stream(&bytes_);
    while (bytes_.skip_to_value()) Json::sax_parse(stream, this, Json::input_format_t::json, false);
    if (!has_features_) throw InputError("is JSON, but not a GeoJSON FeatureCollection");
    return crs_;
  }

  bool null() { return scalar("", NAN); }
  bool boolean(bool value) { return scalar(value ? "true" : "false", NAN); }
  bool number_integer(std::int64_t value) { return number(value); }
  bool number_unsigned(std::uint64_t value) { return number(value); }
  bool number_float(double value, const std::string&) { return number(value); }
  bool string(const std::string& text) { return scalar(text, NAN); }
  static bool binary(const Json::binary_t&) { return true; }

  bool key(const std::string& name) {
    path_.back() = name;
    return true;
  }
  bool start_object(std::size_t) {
    if (path_.empty() || (path_.size() == 2 && path_[0] == "features")) start_feature();
    return enter('{');
  }
  bool end_object() {
    leave();
    if (path_.size() == top_ && (top_ > 0 || !type_.empty())) end_feature();
    return true;
  }
  bool start_array(std::size_t) {
    if (path_.size() == 1 && path_[0] == "features") has_features_ = true;
    if (in_coordinates()) numbers_.clear();
    return enter('[');
  }
  bool end_array() {
    leave();
    if (in_coordinates()) end_coordinates();
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& fault) {
    constexpr int kNumberOverflow = 406;
    throw InputError(file_, bytes_.line(),
                     fault.id == kNumberOverflow ? "a number in the JSON is too large"
                     : bytes_.has_ended()        ? "the JSON ends early; was the file cut short?"
                                                 : "broken JSON, or text that is not UTF-8");
  }

 private:
  /// The key at a depth within the feature. It is empty inside a list.
  std::string_view at(std::size_t depth) const {
    return top_ + depth < path_.size() ? std::string_view(path_[top_ + depth]) : "";
  }
  std::size_t depth() const { return path_.size() - std::min(top_, path_.size()); }
  bool in_coordinates() const { return at(1) == "coordinates" && at(0) == "geometry"; }
  bool is_line() const { return type_ == "LineString" || type_ == "MultiLineString"; }

  bool in_json_property() const { return at(0) == "properties" && is_overture_json(at(1)); }

  void leave() {
    path_.pop_back();
    if (depth() == 2 && in_json_property()) add_property(std::string(at(1)), bytes_.take_copy());
  }

  bool enter(char bracket) {
    if (depth() == 2 && in_json_property()) bytes_.start_copy(bracket);
    if (path_.size() == input_limit::kNesting) throw InputError("the JSON nests too deeply");
    path_.emplace_back();
    return true;
  }

  template <class Number>
  bool number(Number value) {
    return scalar(in_coordinates() ? "" : Json(value).dump(), static_cast<double>(value));
  }

  bool scalar(const std::string& text, double value) {
    if (in_coordinates()) {
      if (depth() > 2 && numbers_.size() < 2) numbers_.push_back(value);
    } else if (at(0) == "properties" && depth() > 1) {
      if (depth() > 2 && in_json_property()) return true;
      // Some tools put OpenStreetMap's tags in an object of their own.
      const std::size_t own = at(1) == "tags" && !at(2).empty() ? 2 : 1;
      if (at(own + 1).empty() && depth() <= own + 2) add_property(lower_case(at(own)), text);
    } else if (at(0) == "geometry" && at(1) == "type" && depth() == 2) {
      type_ = text;
    } else if (at(0) == "id" && depth() == 1) {
      feature_.id = text;
    } else if (path_.size() == 3 && path_[0] == "crs" && path_[2] == "name") {
      crs_ = text;
    }
    return true;
  }

  void add_property(const std::string& name, const std::string& text) {
    const auto found = feature_.properties.find(name);
    if (found == feature_.properties.end()) return add_tag(feature_.properties, name, text);
    if (!text.empty()) found->second += (found->second.empty() ? "" : ";") + text;
  }

  /// A list of numbers is a position, and a list of positions a part.
  void end_coordinates() {
    if (numbers_.empty()) {
      part_is_open_ = false;
      return;
    }
    numbers_.resize(2, NAN);
    // The type may come last, and an area may be as large as it likes.
    if (++positions_ <= input_limit::kPartsOfOneRoad) {
      if (!std::exchange(part_is_open_, true)) feature_.parts.emplace_back();
      feature_.parts.back().push_back({numbers_[0], numbers_[1]});
    }
    numbers_.clear();
    check_positions();
  }

  void check_positions() const {
    if (positions_ <= input_limit::kPartsOfOneRoad || !is_line()) return;
    throw InputError(file_, bytes_.line(),
                     fmt::format("a feature has more than the limit of {} positions",
                                 input_limit::kPartsOfOneRoad));
  }

  void start_feature() {
    top_ = path_.size();
    feature_ = {};
    type_.clear();
    positions_ = 0;
    part_is_open_ = false;
    bytes_.start_feature();
  }

  void end_feature() {
    check_positions();
    has_features_ = true;
    feature_.is_line = is_line();
    lines_.add(feature_);
    type_.clear();
    top_ = 0;
  }

  const std::filesystem::path& file_;
  JsonBytes bytes_;
  LineFeatures& lines_;
  /// For each open object its latest key, and for each open list nothing.
  std::vector<std::string> path_;
  /// The place in `path_` of the feature's own keys.
  std::size_t top_ = 0;
  Feature feature_;
  std::string type_;
  std::vector<double> numbers_;
  std::size_t positions_ = 0;
  bool part_is_open_ = false;
  bool has_features_ = false;
  std::string crs_;
};

}  // namespace

NetworkDraft read_geojson(const NetworkOptions& options, const Warn& warn) {
  LineFeatures lines(options);
  const std::string crs = GeoJsonEvents(options.file, lines).read();
  return lines.finish(crs, warn);
}

}  // namespace roadsense
