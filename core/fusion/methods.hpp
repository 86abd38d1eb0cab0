#pragma once

#include "core/fusion/method.hpp"
#include "core/fusion/node.hpp"

// The families behind the built-in methods.
namespace roadsense::fusion {

/// What sets the methods with a block for each agent apart.
struct BlockProtocol {
  bool shares_summaries = false;
  /// Each region has a keeper, to which the agents broadcast their readings.
  bool by_place = false;
  /// The belief uses the agent's own block directly, and not only through its summary.
  bool uses_own_block = true;
};

std::unique_ptr<FleetFusion> make_blocks(const FusionSetting& setting, BlockProtocol protocol);
double least_bytes_of_blocks(const FusionLoad& load, BlockProtocol protocol);

std::unique_ptr<FleetFusion> make_summaries(const FusionSetting& setting);
double least_bytes_of_summaries(const FusionLoad& load);

std::unique_ptr<FleetFusion> make_raw(const FusionSetting& setting);
double least_bytes_of_raw(const FusionLoad& load);

/// The central methods that are fitted afresh at every step.
enum class Refitted { pitc, pic, sod };

std::unique_ptr<FleetFusion> make_refitted(const FusionSetting& setting, Refitted method);
double least_bytes_of_refitted(const FusionLoad& load, Refitted method);

std::unique_ptr<FleetFusion> make_kalman(const FusionSetting& setting);
double least_bytes_of_kalman(const FusionLoad& load);

}  // namespace roadsense::fusion
