#include "core/fusion/summaries/summary_table.hpp"

#include <algorithm>
#include <bit>

#include "core/fusion/district/shared_models.hpp"

namespace roadsense::fusion {

std::uint64_t hash_of(SegmentIndex s, const SegmentSummary& summary) {
  const auto pair = [](auto high, auto low) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(high)} << 32U |
           std::bit_cast<std::uint32_t>(low);
  };
  return mix_bits(mix_bits(mix_bits(pair(s, summary.visited)) + pair(summary.lag, summary.value)) +
                  pair(summary.share, summary.noise));
}

const DistrictSummary* SummaryTable::find(std::size_t district) const {
  // A table that lacks no earlier district has it in its own place.
  if (district < rows_.size() && rows_[district].district == district)
    return rows_[district].summary.get();
  if (rows_.empty()) return nullptr;
  // A binary search with no branch, since none could be foreseen.
  const Row* row = rows_.data();
  for (std::size_t count = rows_.size(); count > 1; count -= count / 2)
    row += row[count / 2].district <= district ? count / 2 : 0;
  return row->district == district ? row->summary.get() : nullptr;
}

SegmentSummary SummaryTable::at(SegmentIndex s) const {
  const DistrictSummary* district = find(districts_->district_of(s));
  return district != nullptr ? district->members[districts_->place_of(s)] : SegmentSummary();
}

float SummaryTable::known(std::size_t district, Tick now) const {
  const DistrictSummary* summary = find(district);
  return summary != nullptr ? summary->known * rules_->fading(std::int64_t{now} - summary->visited)
                            : 0;
}

void SummaryTable::replace(std::uint32_t district, std::vector<SegmentSummary> members) {
  auto summary = std::make_shared<DistrictSummary>(DistrictSummary{std::move(members)});
  summary->visited = std::ranges::max(summary->members, {}, &SegmentSummary::visited).visited;
  for (const SegmentSummary& member : summary->members)
    summary->known += rules_->known(member, summary->visited);
  auto row = std::ranges::lower_bound(rows_, district, {}, &Row::district);
  if (row == rows_.end() || row->district != district) row = rows_.insert(row, {district});
  row->summary = std::move(summary);
}

template <typename Visit>
void SummaryTable::for_each_on(std::span<const SegmentIndex> segments, Visit visit) const {
  std::size_t last = districts_->size();
  const DistrictSummary* district = nullptr;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (districts_->district_of(segments[i]) != last)
      district = find(last = districts_->district_of(segments[i]));
    if (district == nullptr) continue;
    const SegmentSummary& summary = district->members[districts_->place_of(segments[i])];
    if (summary.has_value()) visit(i, summary);
  }
}

void SummaryTable::newest_on(std::span<const SegmentIndex> segments,
                             std::span<double> times_s) const {
  std::ranges::fill(times_s, -kForever);
  for_each_on(segments, [&](std::size_t i, const SegmentSummary& summary) {
    times_s[i] = rules_->time_of(summary.visited - double{summary.lag});
  });
}

std::vector<SegmentIndex> SummaryTable::citywide_sample() const {
  const std::size_t count = std::min(rows_.size(), kModel.district.citywide_sample);
  std::vector<SegmentIndex> sample;
  for (std::size_t i = 0; i < count; ++i) {
    const Row& row = rows_[(2 * i + 1) * rows_.size() / (2 * count)];
    const std::vector<SegmentSummary>& members = row.summary->members;
    // The newest of each part of the district.
    const std::size_t parts = kModel.district.citywide_sample / count;
    for (std::size_t part = 0; part < parts; ++part) {
      const SegmentSummary* newest = nullptr;
      for (std::size_t place = part * members.size() / parts;
           place < (part + 1) * members.size() / parts; ++place) {
        if (members[place].has_value() &&
            (newest == nullptr || members[place].visited > newest->visited))
          newest = &members[place];
      }
      if (newest != nullptr)
        sample.push_back(districts_->members(row.district)[newest - members.data()]);
    }
  }
  return sample;
}

std::uint64_t SummaryTable::key_of(std::span<const SegmentIndex> segments,
                                   double /*oldest_s*/) const {
  std::uint64_t key = 0;
  for_each_on(segments, [&](std::size_t i, const SegmentSummary& summary) {
    key += hash_of(segments[i], summary);
  });
  return key;
}

std::vector<Residual> SummaryTable::residuals_of(std::span<const SegmentIndex> segments,
                                                 double oldest_s, const LearnedModel& model) const {
  std::vector<Residual> residuals;
  residuals.reserve(segments.size());
  for_each_on(segments, [&](std::size_t i, const SegmentSummary& summary) {
    const Residual residual = rules_->residual(segments[i], summary, model);
    if (residual.time_s >= oldest_s) residuals.push_back(residual);
  });
  return residuals;
}

}  // namespace roadsense::fusion
