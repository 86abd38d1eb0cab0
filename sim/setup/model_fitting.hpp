#pragma once

#include <span>

#include "sim/scenario/model_file.hpp"
#include "sim/setup/model_setup.hpp"

namespace roadsense {

struct FittedModel {
  Model model;
  /// Of the model's kernel on the network.
  CorrelationFamily correlation;
};

/// As `model.learn` says, or else unless every parameter is stated.
bool learns_while_driving(const ModelOptions& options, const ModelContext& context);

/// Fills in what `options` leave out: from `probes` if there are any, else from history, else from
/// the network. The probes' times count from `context.start`. `options.file` is not read.
FittedModel fit_model(const ModelOptions& options, const ModelContext& context,
                      std::span<const Observation> probes, const Warn& warn);

/// Reads `options.file`, and lets what `options` state replace what it holds.
FittedModel load_model(const ModelOptions& options, const Network& network, const Warn& warn);

std::vector<double> free_flow_of(const Model& model, const Network& network);

std::shared_ptr<const Profile> profile_of(const Model& model, const Network& network, Instant start,
                                          std::span<const Approach> approaches);

}  // namespace roadsense
