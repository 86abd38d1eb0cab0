#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/step_time.hpp"

namespace roadsense {

/// How much work an agent spends on learning one model.
struct LearningBudget {
  std::size_t readings = 4096;
  /// The sensors that they come from.
  std::size_t origins = 256;
  /// The parameters are learned from so many batches, in so many evaluations of their likelihood.
  std::size_t batch_size = 32;
  std::size_t batches = 18;
  int evaluations = 8;
};

/// The numbers of the model and of fusion that were chosen by trial. docs/model.md and
/// docs/method.md say how they are used.
struct ModelTuning {
  /// The prior where there is no history. V is the median free-flow speed.
  struct WithoutHistory {
    double usual_share = 0.75;        ///< Of its free-flow speed, at which a road runs.
    double signal_share = 0.17;       ///< `signal_sd` over V.
    double local_share = 0.22;        ///< `local_sd` over V.
    double nugget_share = 0.14;       ///< The nugget's sd over V, up to `town_kmh`.
    double length_scale_links = 3.5;  ///< In median links.
    double time_scale_s = 7200;       ///< The temporal length scale.
    double town_kmh = 50;             ///< V with no speed limits, where links are short.
    double motorway_kmh = 110;        ///< The same where they are long.
    double town_link_m = 300;         ///< Up to this, a median link is short.
    double motorway_link_m = 1500;    ///< From this on, it is long.
  } guess;

  /// What junctions usually cost, before anything is known of the traffic.
  struct Junctions {
    struct Delay {
      double mean_s = 0;
      double sd_s = 0;  ///< Between single vehicles.
    };
    Delay signal = {10, 9};
    Delay stop = {5, 4};
    Delay give_way = {2, 2};
    double turn_s = 1;  ///< Where no road goes straight on, and where none comes straight in.
    double queue_share = 0.5;     ///< Of a signal's delay, on the road just before its own,
    double queue_m = 40;          ///< falling by e over this distance.
    double least_length_m = 30;   ///< A shorter road shares its delay with the one before.
    double least_sd_s = 0.5;      ///< Between vehicles at any junction, as some turn off.
    double driver_spread = 0.05;  ///< Of single vehicles' speeds on a clear road.
    double clear_share = 0.9;     ///< Of free flow, the most at which a road usually runs.
    double calm_share = 0.5;  ///< The scale of a road that no junction disturbs, over that of one
    double restless_from = 0.2;   ///< on which vehicles' times differ by this share or more.
    double crossing_share = 0.6;  ///< Of that scatter; the rest is in the nugget and the mean.
    double slowest_share = 0.2;   ///< Of the usual speed: a slower crossing gains no more weight.
  } junctions;

  /// The spatial correlations.
  struct Kernels {
    double city_share = 0.12;  ///< Common to all roads, as a rush hour is.
    double kind_share = 0.16;  ///< Common to the roads of one speed limit.
    constexpr double near_share() const { return 1 - city_share - kind_share; }
    double kind_kmh = 10;       ///< Limits are rounded to this.
    double own_share = 0.5;     ///< Of the local variance, what no neighbour shares.
    double stop_weight = 0.15;  ///< Of a random walk's stopping, against a usual link.
    double detour = 1.3;        ///< Road length over the straight line.
    /// How many typical links apart two segments lie that differ by the whole range of length,
    /// lanes, speed limit, and each of the heading's two axes.
    std::array<double, 5> links_per_range = {1.0, 5.0, 10.0, 5.0, 5.0};
    /// Of the speeds beside their residuals, in the recorded correlations: roads that jam at the
    /// same hours also have bad days together.
    double daily_pattern_share = 0.4;
    double half_trust_s = 2 * kDayS;  ///< A record this long is trusted by half.
    double most_trust = 0.9;          ///< Of any record, against mere nearness.
  } kernel;

  /// The variance inflation, and the predictive distribution.
  struct ErrorBars {
    double clear_from = 0.96;        ///< Of its clear speed, from which a road counts as clear.
    double least_swing = 0.08;       ///< Of a clear or a full road.
    double street_swing = 0.2;       ///< The same for a street with no history.
    double street_kmh = 60;          ///< Up to this clear speed, a road is a street.
    double motorway_kmh = 100;       ///< From this on, it is a motorway.
    double fitted_motorway = 0.82;   ///< On a motorway's variance, with history.
    double fitted_street = 1.05;     ///< On a street's.
    double scale_power = 0.8;        ///< With history, also the scale to this power.
    double guessed_motorway = 0.85;  ///< On a motorway's variance, without history.
    double guessed_street = 1.35;    ///< On a street's.
    double top_share = 1.3;          ///< The highest speed, over free flow or a higher mean.
    double skew_power = 0.4;         ///< A side's scale goes as its room, to this power.
  } bands;

  /// Usual speeds and scales from a table. Weights are in days of records.
  struct FromHistory {
    double free_flow_quantile = 0.85;  ///< Of the recorded speeds.
    double smoothing_s = 40 * 60;      ///< Over the clock, unless less foretells better.
    float any_hour_weight = 0.05F;     ///< Of a segment's mean, against one hour's.
    float overall_weight = 0.01F;      ///< Of the network's mean, against a segment's.
    float peer_weight = 4;             ///< Of the variance of equally congested roads.
    float other_kind_share = 0.4F;     ///< Of the variance on the other kind of day.
    double overall_count = 50;         ///< Of the overall variance, in values.
    double own_factor_power = 0.6;     ///< Damps a segment's excess over its peers.
    float scale_power = 0.4F;          ///< Below 1/2, since extreme hours are partly chance.
    float least_variance = 0.25F;      ///< In (km/h)^2.
  } history;

  /// Segments that have no record of their own.
  struct Unrecorded {
    int most_links = 3;             ///< How far records are borrowed from.
    double reach = 0.5;             ///< In usual links: a record's weight falls by e.
    float trust_share = 0.7F;       ///< Of the neighbours' trust.
    float least_difference = 0.1F;  ///< Of free flow: from the others' usual speed.
  } unrecorded;

  /// Usual speeds from probe records. Weights are in records.
  struct FromProbes {
    /// What the broader estimate may weigh against a segment's own hours. Cross-validation chooses.
    std::array<double, 5> shrinkages = {0.5, 2.0, 6.0, 20.0, 100.0};
    double city_shrinkage = 20;  ///< Of a flat day, against the city's rhythm.
    double level_shrinkage = 1;  ///< Of the speed limit, against a segment's level.
    double smoothing = 1.5;      ///< Over the clock, in quarter hours.
  } probes;

  /// Learning the parameters, before a run and while driving.
  struct Learning {
    double log_spread = 1.5;           ///< The sd of the prior on each log parameter.
    double driving_log_spread = 0.5;   ///< The same while driving.
    double history_span_s = 2 * 3600;  ///< Of one batch of history.
    double probe_span_s = 6 * 3600;    ///< Of one batch of probe records.
    std::size_t fewest_readings = 24;  ///< With fewer, an agent keeps the prior.
    double first_after_s = 60;         ///< It learns when its oldest entry is this old,
    double growth = 2.5;               ///< and whenever that age has grown by this factor.
    double all_roads_share = 0.8;      ///< The sd of all roads' usual offset, over f's.
    double kind_share = 0.2;           ///< The same for one kind of road.
    double segment_share = 0.5;        ///< The same for one segment.
    double delay_share = 0.5;          ///< The sd of the factor on the junctions' delays.
    /// An agent that holds entries of more origins takes the lean budget. Its table changes with
    /// most messages, and a sample would hardly hold enough of each sensor to judge it.
    std::size_t many_origins = 128;
    LearningBudget full = {};
    LearningBudget lean = {.readings = 512, .origins = 4, .batches = 6};
  } learning;

  /// A reading far below the belief, which may be the head of a queue.
  struct Surprises {
    double least_sds = 2.5;       ///< How far below.
    int upstream_links = 3;       ///< How far upstream it widens the belief.
    double upstream_share = 0.6;  ///< Of the belief's fall, the sd that each link keeps.
  } surprise;

  /// The sensors of a fleet's agents.
  struct Faults {
    double fewest_readings = 20;  ///< To judge one by.
    double chance = 0.03;         ///< That one has a bias.
    double bias_sd_kmh = 15;      ///< Of that bias.
    double misfit_factor = 3;     ///< On an estimate's variance, as no model is exact.
    double misfit_kmh = 1;        ///< Added to its sd, likewise.
    double largest_square = 25;   ///< Caps an error, so one incident condemns nobody.
    double noisy_factor = 1.8;    ///< A noisy one's squared errors, over the median's.
    double noisy_errors = 4;      ///< The same in standard errors; both must hold.
  } faults;

  /// The groups of vehicles in probe records.
  struct Groups {
    double bias_sd_kmh = 4;       ///< How far one may run from the traffic.
    double close_in_time = 0.15;  ///< In temporal length scales; longer gaps hide noise.
    double usual_scatter = 0.15;  ///< Of free flow: single vehicles about the mean.
    double spot_over_mean = 2;    ///< The variance of a spot speed, over a mean's.
    double guess_weight = 30;     ///< Of those two guesses, in pairs of records.
  } groups;

  /// How long readings count, in temporal length scales.
  struct Ageing {
    double forgotten_after = 30;  ///< A reading's weight is then below 1e-13.
    double replayed = 10;         ///< What `full` takes in again with a new model.
    double entry_life = 6;        ///< Leaves a quarter of a percent of an entry's weight.
    double links_per_scale = 3;   ///< In the fleet's map, age counts as this much distance.
  } age;

  /// The support sets of `d2fas-district` and `raw`, and how `raw` folds and gossips.
  struct Districts {
    std::size_t sources_per_entry = 3;  ///< More than are used, as some go unread.
    std::size_t citywide_sample = 16;   ///< Far readings that show the whole city.
    std::uint32_t sample_stride = 6;    ///< Between them, in one agent's readings.
    double renewal_if_shared = 10;      ///< How much faster a fold fades, at most.
    std::size_t gossip_cycles = 4;      ///< A step; each carries news one hop on.
    double minor_share = 0.1;           ///< The utility of an empty or a superseded visit.
  } district;

  /// The gossip of `d2fas-district`. A lead is counted in segments that are known in full.
  struct Gossip {
    std::size_t cycles = 2;            ///< A step; each carries news one hop on.
    int repeated_steps = 2;            ///< For which a local summary is sent again.
    float least_lead_share = 0.005F;   ///< Of a district's segments, to ask for it.
    float least_lead = 0.55F;          ///< In all, to ask at all.
    std::size_t gained_to_offer = 20;  ///< Summaries, after which it offers again within a step.
  } gossip;
};

inline constexpr ModelTuning kModel;

}  // namespace roadsense
