#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/model/learning/learning.hpp"
#include "core/model/profiles.hpp"
#include "sim/scenario/scenario.hpp"

namespace roadsense {

/// The period whose speeds a model has learned from.
struct DataSpan {
  Instant from;
  Instant until;
  /// Tells the traffic file whose clock these are on, also where that has no dates. It may be
  /// empty.
  std::string recording;
  double recording_start_s = 0;
};

/// All that is learned or derived for a prior. It is tied to no start, fleet or support set.
struct Model {
  KernelKind kernel = KernelKind::relational;
  /// Only the noise may be empty: it is then that of the fleet's best sensor.
  GivenParameters parameters;
  /// If empty, the mean is the history's, or else a share of free flow.
  std::optional<double> mean_kmh;
  double free_flow_share = kModel.guess.usual_share;
  std::optional<History> history;
  /// Behind `history`. A file of version 1 has none.
  std::optional<DataSpan> span;
  /// For KernelKind::registered.
  std::string registered_kernel;

  std::string kernel_name() const;
};

GivenParameters given_parameters(const ModelOptions& options);

/// The `model` block that states the kernel, the mean and the parameters, as YAML.
std::string model_block_yaml(const Model& model);

/// The text of a model file.
std::string model_yaml(const Model& model, const Network& network);

/// Judged by its first lines alone.
bool is_model_file(const std::filesystem::path& file);

/// The file may name a built-in kernel, or `own`.
Model read_model(const std::filesystem::path& file, const Network& network,
                 const RegisteredKernel& own = {});

}  // namespace roadsense
