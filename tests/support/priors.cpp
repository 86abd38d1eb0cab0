#include "tests/support/priors.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>
#include <roadsense/random.hpp>

#include "core/base/step_time.hpp"

namespace roadsense::test {
namespace {

constexpr double kInterval = 300;

SpeedGrid empty_table(std::size_t segments, std::size_t rows) {
  SpeedGrid table{.dated = true, .segments = all_segments(segments)};
  for (std::size_t row = 0; row < rows; ++row) table.times_s.push_back(kThursday + row * kInterval);
  return table;
}

}  // namespace

Network patchy_town(std::size_t segments, std::uint64_t seed) {
  Random random(seed, "town");
  const auto width = static_cast<SegmentIndex>(std::ceil(std::sqrt(segments)));
  std::vector<Segment> roads;
  std::vector<Link> links;
  for (SegmentIndex s = 0; s < segments; ++s) {
    const SegmentIndex street = s / width;
    const Point from{200.0 * (s % width) + 40 * random.uniform(), 200.0 * street};
    const Point to{from.x + 100 * random.uniform(), from.y + 100 * random.uniform()};
    const double length_m = s + 1 == segments ? 0 : 150 + 100 * random.uniform();
    roads.push_back({"s" + std::to_string(s), "", {from, to}, length_m, s % 3 == 0 ? 70 : 50});
    for (const SegmentIndex next : {s % width + 1 < width ? s + 1 : s, s + width}) {
      if (next + 1 >= segments) continue;
      if (random.uniform() < 0.8) links.push_back({s, next});
      if (random.uniform() < 0.5) links.push_back({next, s});
    }
  }
  return {roads, links};
}

SpeedGrid commuter_speeds(std::size_t segments, double days) {
  SpeedGrid table = empty_table(segments, std::lround(days * kDayS / kInterval));
  Random random(1, "commuters");
  std::vector<double> drift(segments / 2 + 1);
  for (const double time_s : table.times_s) {
    const double hours = (time_s - kThursday) / 3600;
    const int day = static_cast<int>(hours / 24) % 7;
    const double rush =
        day == 2 || day == 3 ? 0 : std::exp(-std::pow((std::fmod(hours, 24) - 8) / 2, 2));
    for (double& value : drift) value = 0.9 * value + std::sqrt(0.19) * random.normal();
    for (std::size_t s = 0; s < segments; ++s) {
      table.speeds_kmh.push_back(60 - 30 * rush + (2 + 4 * rush) * drift[s / 2] +
                                 0.5 * random.normal());
    }
  }
  return table;
}

SpeedTable as_recorded(const SpeedGrid& grid) {
  SpeedTable table{.times_s = grid.times_s,
                   .end_s = grid.times_s.back() + kInterval,
                   .dated = grid.dated,
                   .segments = grid.segments};
  for (std::size_t column = 0; column < grid.segments.size(); ++column) {
    Detector& detector = table.detectors.emplace_back(Detector{{{column}}});
    for (std::uint32_t row = 0; row < grid.times_s.size(); ++row)
      detector.series.append({row, grid.at(row, column)});
  }
  return table;
}

std::vector<SegmentIndex> all_segments(std::size_t count) {
  std::vector<SegmentIndex> segments(count);
  std::iota(segments.begin(), segments.end(), 0);
  return segments;
}

std::vector<double> whole(const Kernel& kernel) {
  const std::vector<SegmentIndex> all = all_segments(kernel.size());
  std::vector<double> entries(all.size() * all.size());
  kernel.fill(all, all, entries);
  return entries;
}

SpeedGrid draw_speeds(const Kernel& kernel, const Parameters& parameters, std::size_t rows) {
  const std::size_t count = kernel.size();
  const Eigen::MatrixXd factor =
      Eigen::MatrixXd::Map(whole(kernel).data(), count, count).llt().matrixL();
  Random random(1, "draw");
  SpeedGrid table = empty_table(count, rows);
  Eigen::VectorXd white = Eigen::VectorXd::Zero(count);
  for (std::size_t row = 0; row < rows; ++row) {
    const double kept = row == 0 ? 0 : std::exp(-kInterval / parameters.time_scale_s);
    for (double& value : white) value = kept * value + std::sqrt(1 - kept * kept) * random.normal();
    const Eigen::VectorXd field = factor * white;
    for (const double value : field) {
      table.speeds_kmh.push_back(50 + value + parameters.nugget_sd_kmh * random.normal());
    }
  }
  return table;
}

}  // namespace roadsense::test
