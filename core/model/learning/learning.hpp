#pragma once

#include <optional>

#include "core/model/history/history.hpp"
#include "core/model/learning/likelihood.hpp"
#include "core/model/learning/optimise.hpp"
#include "core/model/prior.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {

/// What is empty is left to be learned or derived.
using GivenParameters = ParameterSet<std::optional<double>>;

/// The noise apart, which is that of the fleet's best sensor where it is not given.
inline bool is_complete(const GivenParameters& given) {
  return given.signal_sd_kmh && given.local_sd_kmh && given.nugget_sd_kmh && given.length_scale_m &&
         given.time_scale_s;
}

struct LearningEffort {
  /// The standard deviation of the prior on each log parameter.
  double log_spread = kModel.learning.log_spread;
  SearchLimits limits{.evaluations = 60, .tolerance = 2e-5};
};

/// The parameters of greatest marginal likelihood. A weak prior about `guess` settles what the
/// samples leave open.
Parameters learn(std::span<const Batch> batches, const CorrelationFamily& correlation,
                 const GivenParameters& given, const Parameters& guess,
                 const LearningEffort& effort = {});

/// A fixed draw of a few hours on a few dozen segments at a time, however long the history is.
/// With `own_correlations`, each gets the history correlation made without its own period.
std::vector<Batch> history_batches(const CrossValidationResiduals& held_out, const Embedding& roads,
                                   bool own_correlations);

/// Orders records so that each `run` of them, and each power of two of such runs, is compact on the
/// map. Records of one place keep their order.
void sort_by_place(std::span<Observation> records, const Network& network, std::size_t run);

Batch probe_batch(std::span<const Observation> records, const Profile& profile, bool exact);

/// Probe records, in time order, cut by time and place. Many get the PITC likelihood, and very many
/// are thinned, unless `exact`.
std::vector<Batch> probe_batches(std::span<const Observation> observations, const Network& network,
                                 const Profile& profile, bool exact);

}  // namespace roadsense
