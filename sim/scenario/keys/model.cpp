#include <fmt/format.h>

#include <algorithm>

#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/scenario/names.hpp"

namespace roadsense::keys {
namespace {

constexpr Range kMemory{Dimension::time, 0.001, kDecadeSeconds, spelling::kForever};
constexpr spelling::Names<2> kTails{"heavy", "normal"};

constexpr spelling::Names<2> kUsualSpeeds{"tuned", "plain"};

Binding history_file(SpeedFile& o) {
  return block(speed_file(o)).then([&o](const Entry& entry) {
    if (o.file.empty()) throw entry.error("needs a 'file'");
  });
}

Binding history(ModelOptions& o) {
  return either(is_single, flag(o.history_from_traffic).written_if(!o.history),
                optional(o.history, history_file))
      .then([&o](const Entry& entry) { o.history_origin = entry.value().origin; });
}

Binding support(ModelOptions& o) {
  const auto listed = [](std::vector<SegmentName>& names) {
    return segments(names).then([&names](const Entry& entry) {
      if (!names.empty() && names.size() <= limit::kSupport) return;
      throw entry.error(fmt::format("must list 1 to {} segments", limit::kSupport));
    });
  };
  const auto counted = [](std::size_t& size) { return count(size, 1, limit::kSupport); };
  return either(is_list, alternative<std::vector<SegmentName>>(o.support, listed),
                alternative<std::size_t>(o.support, counted));
}

Binding kernel(ModelOptions& o, std::span<const Registry::KernelEntry> added) {
  const auto built_in = [&o] { return choice(o.kernel, spelling::kKernels); };
  return {[&o, added, built_in](const Entry& entry) {
            const auto own = std::ranges::find(added, entry.text(), &Registry::KernelEntry::name);
            if (own == added.end()) return built_in().read(entry);
            o.kernel = KernelKind::registered;
            o.registered_kernel = {*own};
          },
          [&o, built_in](Output& output) {
            const bool is_own = o.kernel == KernelKind::registered;
            return (is_own ? text(o.registered_kernel.name) : built_in()).write(output);
          },
          built_in().describe};
}

Binding districts(DistrictOptions& o) {
  return block({
      {"segments", count(o.segments, 1, limit::kSupport), "The most segments in a district."},
      {"entries", count(o.entries, 1, limit::kSupport),
       "The most entries behind a district's map."},
  });
}

}  // namespace

Binding model(ModelOptions& o, std::span<const Registry::KernelEntry> kernels) {
  const Keys rows{
      {"history", history(o), "True for the traffic's own past, or another file."},
      {"usual", choice(o.plain_usual_speeds, kUsualSpeeds),
       "How history and junctions become usual speeds."},
      {"file", path(o.file), "A model saved by fit."},
      {"kernel", kernel(o, kernels), "How segments' speeds go together."},
      {"mean", quantity(o.mean_kmh, kSpeed), "The prior mean."},
      {"signal_sd", quantity(o.signal_sd_kmh, kSpeed), "Of what segments share."},
      {"local_sd", quantity(o.local_sd_kmh, kSpeed), "Of what a segment has alone."},
      {"flicker_sd", quantity(o.flicker_sd_kmh, kSpeed), "Of what lasts no time."},
      {"noise_sd", quantity(o.noise_sd_kmh, kSpeed), "The sensor noise that the model assumes."},
      {"length_scale", quantity(o.length_scale_m, kLength), "How far correlation reaches."},
      {"memory", quantity(o.memory_s, kMemory), "How long a reading stays informative."},
      {"learn", flag(o.learn), "Whether agents learn from their readings while they drive."},
      {"tails", choice(o.tails, kTails), "The shape of the error bars."},
      {"window", count(o.window, 1, limit::kWindow), "The observations that an agent keeps."},
      {"support", support(o), "The support set: a count, or segment ids."},
      {"districts", districts(o.districts), "The sizes that d2fas-district works with."},
      {"exact", flag(o.exact), "Take none of the shortcuts for large networks and fleets."},
  };
  return block(rows).then([&o](const Entry& entry) { o.origin = entry.value().origin; });
}

}  // namespace roadsense::keys
