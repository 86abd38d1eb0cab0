#pragma once

#include "core/fusion/fusion.hpp"

// The families of methods behind make_fusion. Each starts with no agents.
namespace roadsense::fusion {

/// `d2fas`, `d2fas-plus`, `regional`, `local` and `raw`.
std::unique_ptr<Fusion> make_decentralised(const Network& network, const Prior& prior,
                                           const FusionOptions& options);
/// `pitc`, `pic` and `sod`, which are refitted at every step.
std::unique_ptr<Fusion> make_central(const Prior& prior, const FusionOptions& options);
/// `full`.
std::unique_ptr<Fusion> make_kalman(const Prior& prior);

}  // namespace roadsense::fusion
