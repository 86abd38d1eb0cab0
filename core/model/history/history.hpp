#pragma once

#include <cstdint>
#include <optional>
#include <roadsense/network.hpp>
#include <vector>

#include "core/model/kernels/correlation.hpp"
#include "core/road/speeds.hpp"

namespace roadsense {

inline constexpr std::size_t kSlotsPerDay = 96;
/// The quarter hours of a working day, then those of a weekend day.
inline constexpr std::size_t kSlots = 2 * kSlotsPerDay;

/// A time as a blend of the two slots whose middles lie around it.
struct SlotBlend {
  /// A clock that is not `dated` counts from the midnight of a working day.
  SlotBlend(double clock_s, bool dated);

  std::size_t before = 0;
  std::size_t after = 0;
  float share_after = 0;
};

/// Which segments have run slow and fast together.
struct CoMovement {
  std::size_t rank = 0;
  /// `rank` numbers a segment, whose dot products are the correlations seen.
  std::vector<float> factors;
  /// From 0 to 1 for each segment: how far its record outweighs mere nearness.
  std::vector<float> trust;
};

/// What recorded speeds say about the segments that they cover.
struct History {
  std::vector<SegmentIndex> segments;
  std::vector<float> free_flow_kmh;
  /// Slot after slot, a number a segment.
  std::vector<float> mean_kmh;
  /// Likewise: the standard deviation about that mean, over `sd_kmh`.
  std::vector<float> scale;
  double sd_kmh = 0;
  /// Empty unless the kernel is `history`.
  CoMovement co_movement;
};

/// Recorded speeds, each judged as a day to come would be: by a history made without its period.
struct CrossValidationResiduals {
  /// Only the segments that have a value.
  SpeedGrid speeds;
  /// The first row of each period, and last the number of rows. A period is a day, or less where
  /// there are under three.
  std::vector<std::size_t> periods;
  /// Laid out as the speeds: (speed - mean) / scale, and that scale.
  std::vector<float> residuals;
  std::vector<float> scales;
  /// How long a row holds, as a rule.
  double interval_s = 0;
};

struct StudiedHistory {
  History history;
  CrossValidationResiduals held_out;
};

/// Of a long history, the latest weeks may foretell a day better than the whole does.
enum class HistoryUse : std::uint8_t { best_span, whole };

/// Empty if `table` holds no value. With `mean_kmh` given, only
/// the variation about it is studied.
std::optional<StudiedHistory> study_history(const SpeedGrid& table,
                                            std::optional<double> mean_kmh = {},
                                            HistoryUse use = HistoryUse::best_span);

/// Of all the segments recorded. Many are reduced to their leading factors unless `exact`.
CoMovement find_co_movement(const CrossValidationResiduals& held_out, bool exact = false);

/// Of the given columns, from all periods but one.
CoMovement find_co_movement(const CrossValidationResiduals& held_out,
                            std::span<const std::size_t> columns, std::size_t period_left_out);

/// The correlations seen among `recorded`, shrunk towards mere nearness and tapered with distance
/// in `roads`. The length scale is the taper's.
CorrelationFamily history_correlation(std::shared_ptr<const Embedding> roads,
                                      std::span<const SegmentIndex> recorded,
                                      const CoMovement& co_movement);

/// Adds the segments that have no record of their own, and lie within a few links of recorded ones
/// on the same class of road. Each gets a blend of those records, with wider error bars.
void extend_to_bordering(History& history, const Network& network);

}  // namespace roadsense
