#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/io/output/result_files.hpp"
#include "sim/render/chart/chart.hpp"
#include "sim/study/report/road_figure.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {

class TimeSpace;

/// What it takes to get a result again.
struct Reproduction {
  /// The command, word by word, less `--out`.
  std::vector<std::string> command;
  std::string scenario_yaml;
};

/// A figure in large type, such as `8.7`, `km/h`, `error of a car's own map`.
struct KeyFigure {
  std::string value;
  std::string unit;
  std::string meaning;
};

/// A few plain sentences on one topic.
struct Finding {
  std::string topic;
  std::string text;
};

/// An HTML report that needs no other file, and may load none. All text is escaped.
class Page {
 public:
  /// `kind` stands above the title. The page and its pictures show the `caveat`, if there is one.
  Page(const std::string& kind, const std::string& title, const std::string& subtitle,
       const std::string& caveat);

  /// The sentence that a reader in a hurry takes away.
  void answer(const std::string& text);
  void key_figures(std::span<const KeyFigure> figures);
  void findings(std::span<const Finding> findings);
  void heading(const std::string& text);
  void paragraph(const std::string& text);
  void warnings(std::span<const std::string> texts);
  /// One with no row under its header is left out.
  void table(const TextTable& table);
  void chart(const Chart& chart);
  void diagram(const TimeSpace& diagram);
  /// At most one a page.
  void map(const RoadFigure& figure, const std::string& period, std::size_t first_frame = 0);
  void reproduction(const Reproduction& reproduction);

  const std::string& html() const { return html_; }

 private:
  void element(std::string_view tag, const std::string& text, std::string_view style = "");

  std::string html_;
  std::string caveat_;
};

/// Adds a chart as an SVG file and as a PDF of the same stem, and returns it as a page should show
/// it too. With `no_title`, the files have none.
Chart add_chart(ResultFiles& files, std::string name, Chart chart, const std::string& caveat,
                bool no_title);

}  // namespace roadsense
