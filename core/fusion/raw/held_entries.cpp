#include "core/fusion/raw/held_entries.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense::fusion {
namespace {

/// What a segment shares with its neighbours, their newer readings tell again. So that it does not
/// count twice, old readings fade this many times as fast in a fold.
double renewal_of(const Parameters& parameters) {
  if (parameters.signal_sd_kmh == 0) return 1;
  const double shared = 1 / (1 + std::pow(parameters.local_sd_kmh / parameters.signal_sd_kmh, 2));
  return std::lerp(1, kModel.district.renewal_if_shared, std::pow(shared, 4));
}

/// Folds one segment's residuals, oldest first, into one at the newest's time. It is the D2FAS
/// summary on a support set of that segment alone, aged from each reading to the next.
class Fold {
 public:
  Fold(const LearnedModel& model, const Residual& first)
      : prior_(model.prior()),
        renewal_(renewal_of(model.parameters())),
        last_(first),
        precision_(1 / first.noise_variance),
        information_(first.value * precision_) {}

  void add(const Residual& next) {
    const double rho = persistence(prior_, next.time_s - last_.time_s);
    const double renewed = renewal_ * (1 - rho * rho) * prior_.kernel->variance(next.segment);
    const double kept = rho / (1 + renewed * precision_);
    precision_ = rho * kept * precision_ + 1 / next.noise_variance;
    information_ = kept * information_ + next.value / next.noise_variance;
    last_ = next;
  }

  Residual result() const {
    return {last_.time_s, last_.segment, information_ / precision_, 1 / precision_};
  }

 private:
  const Prior& prior_;
  double renewal_;
  Residual last_;
  double precision_;
  double information_;
};

}  // namespace

bool HeldEntries::is_usable(const Entry& entry) const {
  return table->holds(entry) && !std::isnan(entry.reading.speed_kmh);
}

void HeldEntries::newest_on(std::span<const SegmentIndex> segments,
                            std::span<double> times_s) const {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const std::span<const Entry> entries = log_.on(segments[i]);
    const auto newest = std::find_if(entries.rbegin(), entries.rend(),
                                     [&](const Entry& entry) { return is_usable(entry); });
    times_s[i] = newest == entries.rend() ? -kForever : newest->reading.time_s;
  }
}

std::vector<SegmentIndex> HeldEntries::citywide_sample() const {
  const std::vector<EntryRange> ranges = table->ranges();
  const std::size_t count = std::min(ranges.size(), kModel.district.citywide_sample);
  std::vector<SegmentIndex> sample;
  for (std::size_t i = 0; i < count; ++i) {
    const EntryRange& range = ranges[(i + 1) * ranges.size() / count - 1];
    for (std::uint32_t taken = 0; taken < kModel.district.citywide_sample / count; ++taken) {
      const std::uint32_t back = taken * kModel.district.sample_stride;
      if (back >= range.end - range.first) break;
      const Reading& reading = log_.at(range.origin, range.end - 1 - back);
      if (!std::isnan(reading.speed_kmh)) sample.push_back(reading.segment);
    }
  }
  std::ranges::sort(sample);
  sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
  return sample;
}

std::vector<const Entry*> HeldEntries::entries_on(std::span<const SegmentIndex> segments,
                                                  double oldest_s) const {
  std::vector<const Entry*> entries;
  entries.reserve(4 * segments.size());
  for (const SegmentIndex s : segments) {
    for (const Entry& entry : log_.on(s)) {
      if (entry.reading.time_s >= oldest_s && is_usable(entry)) entries.push_back(&entry);
    }
  }
  return entries;
}

std::uint64_t HeldEntries::key_of(std::span<const SegmentIndex> segments, double oldest_s) const {
  std::uint64_t key = 0;
  for (const Entry* entry : entries_on(segments, oldest_s))
    key += hash_of(entry->origin, entry->number);
  return key;
}

std::vector<Residual> HeldEntries::residuals_of(std::span<const SegmentIndex> segments,
                                                double oldest_s, const LearnedModel& model) const {
  const auto residual_of = [&](const Entry* entry) {
    return model.residual(entry->origin, entry->reading);
  };
  const std::vector<const Entry*> entries = entries_on(segments, oldest_s);
  const bool folds = entries.size() > most_entries_;
  std::vector<Residual> residuals;
  residuals.reserve(std::min(entries.size(), most_entries_));
  for (auto entry = entries.begin(); entry != entries.end();) {
    const SegmentIndex s = (*entry)->reading.segment;
    Fold fold(model, residual_of(*entry++));
    for (; folds && entry != entries.end() && (*entry)->reading.segment == s; ++entry)
      fold.add(residual_of(*entry));
    residuals.push_back(fold.result());
  }
  return residuals;
}

}  // namespace roadsense::fusion
