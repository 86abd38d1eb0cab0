#include "sim/setup/probe_groups.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <map>

#include "sim/io/text/text.hpp"

namespace roadsense {

std::vector<std::uint32_t> ProbeGroups::add(std::span<const ProbeVehicle> vehicles) {
  std::map<std::string, std::uint32_t> group_of;
  std::vector<std::uint32_t> groups;
  for (const ProbeVehicle& vehicle : vehicles) {
    const auto [entry, is_new] =
        group_of.try_emplace(vehicle.type.substr(0, vehicle.type.find('@')), types.size());
    groups.push_back(entry->second);
    if (!is_new) continue;
    types.push_back(entry->first);
    kinds.push_back(vehicle.is_bus() ? Calibration::Kind::bus : Calibration::Kind::traffic);
  }
  return groups;
}

CalibratedRecords calibrate(const ProbeRecords& records, const Prior& prior,
                            const CalibrationOptions& options) {
  ProbeGroups groups;
  const std::vector<std::uint32_t> group_of = groups.add(records.vehicles);
  CalibratedRecords result{records.observations};
  std::vector<Observation>& all = result.observations;
  const auto source = [&](std::size_t i) {
    return Calibration::Source{group_of[all[i].agent], records.at_spot[i]};
  };
  Calibration calibration(prior, groups.kinds, options.own_speeds);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (options.held_out.empty() || !options.held_out[all[i].agent])
      calibration.add(all[i], source(i));
  }
  calibration.update();

  double learned = 0;
  double variances = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double stated_kmh = all[i].noise_kmh;
    all[i] = calibration.corrected(all[i], source(i));
    if (!options.learns_noise) all[i].noise_kmh = stated_kmh;
    if (!std::isnan(stated_kmh) || std::isnan(all[i].noise_kmh)) continue;
    learned += 1;
    variances += all[i].noise_kmh * all[i].noise_kmh;
  }

  std::vector<std::string> notes;
  if (learned > 0)
    notes.push_back(fmt::format("a noise of {:.1f} km/h", std::sqrt(variances / learned)));
  std::vector<std::uint32_t> biased;
  for (std::uint32_t g = 0; g < groups.types.size(); ++g) {
    if (std::abs(calibration.bias_kmh(g)) > 1e-9) biased.push_back(g);
  }
  std::ranges::stable_sort(biased, {},
                           [&](std::uint32_t g) { return -std::abs(calibration.bias_kmh(g)); });
  constexpr std::size_t kMostNamed = 3;
  for (const std::uint32_t g : std::span(biased).first(std::min(biased.size(), kMostNamed))) {
    notes.push_back(fmt::format("a bias of {:+.1f} km/h for {}", calibration.bias_kmh(g),
                                in_quotes(groups.types[g])));
  }
  if (biased.size() > kMostNamed) notes.emplace_back("smaller ones for the other types");
  if (!notes.empty()) result.report = fmt::format("learned {}", fmt::join(notes, ", "));
  return result;
}

}  // namespace roadsense
