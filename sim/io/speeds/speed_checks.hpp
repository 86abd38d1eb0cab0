#pragma once

#include "sim/io/speeds/read_speeds.hpp"
#include "sim/io/table/columns.hpp"

// What tables of speeds and probe records have in common.
namespace roadsense {

/// The column that `options` name, or else one of the usual names.
std::optional<MeasureColumn> choose_speed_column(const Table& table, const TableOptions& options);

/// The one rule for speeds that no vehicle drives, in every format: a few are missing values, with
/// a warning, and many refuse the file.
class SpeedScreen {
 public:
  explicit SpeedScreen(const std::filesystem::path& file) : file_(file) {}

  /// NaN in place of an impossible speed.
  double checked(double speed_kmh, std::size_t line);
  void report(const Warn& warn) const { impossible_.report(warn); }

 private:
  const std::filesystem::path& file_;
  BadRows impossible_{"speed"};
};

/// Reads speeds from the cells of a table, and afterwards says what looked wrong about them.
class SpeedCells {
 public:
  /// `header_unit_kmh` is the unit that the column's name gives.
  SpeedCells(const Table& table, const TableOptions& options,
             std::optional<double> header_unit_kmh);

  /// In km/h, and NaN if it is missing. It may be negative. A wide table's columns may each
  /// have their own unit.
  double read(std::size_t column, std::optional<double> own_unit_kmh = {});
  /// Likewise, of a length that takes the time in that cell. `unit_s` is the cell's unit.
  double read_travel_time(std::size_t column, double unit_s, double length_m);
  /// Takes note of a speed that is used.
  void note(SegmentIndex segment, double speed_kmh);
  void warn_of_unit(const RoadMap& map, bool has_own_units, const Warn& warn) const;
  void warn_of_zeros(const Warn& warn) const;
  void report_impossible(const Warn& warn) const { screen_.report(warn); }

 private:
  std::string doubt_about_unit(const RoadMap& map, bool is_stated) const;

  const Table& table_;
  SpeedScreen screen_;
  std::optional<double> missing_;
  std::optional<double> unit_kmh_;
  std::size_t count_ = 0;
  std::size_t zeros_ = 0;
  /// Every `stride_`th speed above 0, which keeps the sample small for any size of file.
  std::vector<Observation> sample_;
  std::size_t stride_ = 1;
};

}  // namespace roadsense
