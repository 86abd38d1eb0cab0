#include "sim/study/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

#include "sim/io/text/assets.hpp"
#include "sim/metrics/metric.hpp"
#include "sim/render/canvas/markup.hpp"
#include "sim/render/canvas/svg_canvas.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/render/route/time_space.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kLongestText = 2000;
constexpr std::size_t kLongestScenario = 50'000;

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./,=:").find(c) != std::string_view::npos;
  };
  if (std::all_of(word.begin(), word.end(), plain)) return word;
  return '\'' + boost::replace_all_copy(word, "'", "'\\''") + '\'';
}

/// The first column names the rows, even if it does so by numbers.
bool holds_numbers(const TextTable& table, std::size_t column) {
  return column > 0 && std::all_of(table.rows.begin() + 1, table.rows.end(), [&](const auto& row) {
           return row[column].find_first_not_of("0123456789+-.,%: to") == std::string::npos;
         });
}

/// One that stands for a metric is in plain words, with the metric's name on hover.
std::string heading_cell(const std::string& text, std::string_view style) {
  std::string words = text;
  std::string hover;
  for (const Metric& metric : known_metrics()) {
    if (text != metric.name_with_unit() && text != metric.label_with_unit()) continue;
    words = metric.label_with_unit();
    hover = fmt::format(" title=\"{}\"", escape_markup(metric.name));
  }
  return fmt::format("<th class=\"{}\"{}>{}</th>\n", style, hover,
                     escape_markup(cut_to(words, kLongestText)));
}

}  // namespace

Page::Page(const std::string& kind, const std::string& title, const std::string& subtitle,
           const std::string& caveat)
    : html_(fmt::format("{}<style>\n{}</style>\n", kHead, asset("assets/report.css"))),
      caveat_(caveat) {
  element("title", title + ": " + kind);
  element("p", kind, "kind");
  element("h1", title);
  paragraph(subtitle);
  if (caveat.empty()) return;
  element("p",
          caveat +
              ". The speeds behind this report were not measured: they show how the method "
              "behaves, and are not those of any real day.",
          "warning");
}

void Page::element(std::string_view tag, const std::string& text, std::string_view style) {
  html_ += fmt::format("<{0}{1}>{2}</{0}>\n", tag,
                       style.empty() ? "" : fmt::format(" class=\"{}\"", style),
                       escape_markup(cut_to(text, tag == "pre" ? kLongestScenario : kLongestText)));
}

void Page::answer(const std::string& text) { element("p", text, "answer"); }

void Page::key_figures(std::span<const KeyFigure> figures) {
  html_ += "<div class=\"tiles\">\n";
  for (const KeyFigure& figure : figures) {
    html_ += "<div>";
    element("b", figure.value);
    element("span", figure.unit);
    element("small", figure.meaning);
    html_ += "</div>\n";
  }
  html_ += "</div>\n";
}

void Page::findings(std::span<const Finding> findings) {
  html_ += "<dl class=\"findings\">\n";
  for (const Finding& finding : findings) {
    element("dt", finding.topic);
    element("dd", finding.text);
  }
  html_ += "</dl>\n";
}

void Page::heading(const std::string& text) { element("h2", text); }

void Page::paragraph(const std::string& text) {
  if (!text.empty()) element("p", text);
}

void Page::warnings(std::span<const std::string> texts) {
  for (const std::string& text : texts) element("p", text, "warning");
}

void Page::table(const TextTable& table) {
  if (table.rows.size() < 2) return;
  std::vector<std::string_view> styles(table.rows.front().size());
  for (std::size_t c = 0; c < styles.size(); ++c)
    styles[c] = holds_numbers(table, c) ? "number" : "";
  html_ += "<div class=\"table\"><table>\n";
  if (!table.caption.empty()) element("caption", table.caption);
  for (const auto& row : table.rows) {
    html_ += "<tr>";
    for (std::size_t c = 0; c < row.size(); ++c) {
      if (&row == &table.rows.front()) {
        html_ += heading_cell(row[c], styles[c]);
      } else {
        element("td", row[c], styles[c]);
      }
    }
    html_ += "</tr>";
  }
  html_ += "</table></div>\n";
}

void Page::chart(const Chart& chart) { html_ += chart_svg(chart); }

void Page::diagram(const TimeSpace& diagram) {
  constexpr int kWidth = 1000;
  constexpr int kHeight = 380;
  SvgCanvas canvas(kWidth, kHeight, diagram.title());
  diagram.draw(canvas, {.pane = {0, 0, kWidth, kHeight}, .theme = &kLightTheme},
               Palette::congestion);
  html_ += "<figure>" + canvas.svg() + "</figure>\n";
}

Chart add_chart(ResultFiles& files, std::string name, Chart chart, const std::string& caveat,
                bool no_title) {
  chart.caveat = caveat;
  Chart saved = chart;
  saved.titled = !no_title;
  files.add(boost::replace_last_copy(name, ".svg", ".pdf"),
            [saved](std::ostream& out) { out << chart_pdf(saved); });
  files.add(std::move(name), [saved](std::ostream& out) { out << chart_svg(saved); });
  return chart;
}

void Page::map(const RoadFigure& figure, const std::string& period, std::size_t first_frame) {
  paragraph(figure.omission());
  html_ += figure.html(period, first_frame, caveat_);
}

void Page::reproduction(const Reproduction& reproduction) {
  heading("Repeat it");
  std::string command;
  for (const std::string& word : reproduction.command) command += shell_word(word) + ' ';
  element("pre", command + "--out again");
  html_ += "<details>";
  element("summary", "The scenario, which is also in scenario.yaml beside this report");
  element("pre", reproduction.scenario_yaml);
  html_ += "</details>\n";
}

}  // namespace roadsense
