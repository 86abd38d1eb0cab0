#include "core/fusion/district/district_support.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/model/tuning.hpp"

namespace roadsense::fusion {
namespace {

struct Candidate {
  double score = 0;
  const Entry* newest = nullptr;
};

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

bool SupportChooser::is_usable(const Entry& entry) const {
  return table_.holds(entry) && !std::isnan(entry.reading.speed_kmh);
}

const Entry* SupportChooser::newest_on(SegmentIndex s) const {
  const std::span<const Entry> entries = setting_.log.on(s);
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (is_usable(*entry)) return &*entry;
  }
  return nullptr;
}

std::span<const SegmentIndex> SupportChooser::citywide_sample() const {
  std::call_once(sampled_, [&] {
    const std::vector<EntryRange> ranges = table_.ranges();
    const std::size_t count = std::min(ranges.size(), kModel.district.citywide_sample);
    for (std::size_t i = 0; i < count; ++i) {
      const EntryRange& range = ranges[(i + 1) * ranges.size() / count - 1];
      for (std::uint32_t back = 0; back < kModel.district.citywide_sample / count; ++back) {
        if (back * kModel.district.sample_stride >= range.end - range.first) break;
        citywide_.push_back(
            setting_.log.at(range.origin, range.end - 1 - back * kModel.district.sample_stride)
                .segment);
      }
    }
    std::sort(citywide_.begin(), citywide_.end());
    citywide_.erase(std::unique(citywide_.begin(), citywide_.end()), citywide_.end());
  });
  return citywide_;
}

DistrictSupport SupportChooser::choose(std::size_t district) const {
  const std::span<const Districts::Source> sources = setting_.districts.sources(district);
  const double rate = 1 / model_.prior().time_scale_s;
  std::vector<Candidate> candidates;
  candidates.reserve(sources.size());
  for (const Districts::Source& source : sources) {
    const Entry* newest = newest_on(source.segment);
    if (newest == nullptr) continue;
    candidates.push_back({source.log_relevance + 2 * rate * newest->reading.time_s, newest});
  }

  const std::size_t most = setting_.most_entries;
  if (candidates.size() > most) {
    std::nth_element(candidates.begin(), candidates.begin() + static_cast<std::ptrdiff_t>(most),
                     candidates.end(),
                     [](const Candidate& a, const Candidate& b) { return a.score > b.score; });
    candidates.resize(most);
  } else {
    for (const SegmentIndex s : citywide_sample()) {
      if (candidates.size() == most) break;
      const auto source = std::partition_point(sources.begin(), sources.end(),
                                               [&](const auto& near) { return near.segment < s; });
      if (source != sources.end() && source->segment == s) continue;
      if (const Entry* newest = newest_on(s)) candidates.push_back({0, newest});
    }
  }

  double newest_s = -kForever;
  for (const Candidate& chosen : candidates) {
    newest_s = std::max(newest_s, chosen.newest->reading.time_s);
  }
  const double oldest_s = newest_s - kModel.age.forgotten_after * model_.prior().time_scale_s;
  DistrictSupport support{{}, mix_bits(~district)};
  support.entries.reserve(4 * candidates.size());
  for (const Candidate& chosen : candidates) {
    for (const Entry& entry : setting_.log.on(chosen.newest->reading.segment)) {
      if (entry.reading.time_s < oldest_s || !is_usable(entry)) continue;
      support.entries.push_back(&entry);
      support.key += hash_of(entry.origin, entry.number);
    }
  }
  return support;
}

std::vector<Residual> SupportChooser::residuals(const DistrictSupport& support) const {
  const auto residual_of = [&](const Entry* entry) {
    return model_.residual(entry->origin, entry->reading);
  };
  const bool folds = support.entries.size() > setting_.most_entries;
  std::vector<Residual> residuals;
  residuals.reserve(std::min(support.entries.size(), setting_.most_entries));
  for (auto entry = support.entries.begin(); entry != support.entries.end();) {
    const SegmentIndex s = (*entry)->reading.segment;
    Fold fold(model_, residual_of(*entry++));
    for (; folds && entry != support.entries.end() && (*entry)->reading.segment == s; ++entry) {
      fold.add(residual_of(*entry));
    }
    residuals.push_back(fold.result());
  }
  // A full order, so that the same entries give the same bits however they were found.
  std::sort(residuals.begin(), residuals.end(), [](const Residual& a, const Residual& b) {
    if (a.time_s != b.time_s) return a.time_s < b.time_s;
    if (a.segment != b.segment) return a.segment < b.segment;
    return std::pair(a.value, a.noise_variance) < std::pair(b.value, b.noise_variance);
  });
  return residuals;
}

}  // namespace roadsense::fusion
