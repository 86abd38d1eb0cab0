#pragma once

#include <string>
#include <vector>

#include "sim/study/budget/offers.hpp"

namespace roadsense {

/// One way to spend the money.
struct Mix {
  struct Purchase {
    std::size_t agents = 0;
    /// The routes, or the sites.
    std::vector<std::uint32_t> picks;
    bool operator==(const Purchase&) const = default;
  };

  std::string name;
  /// By offer: its share of the money, and what that buys.
  std::vector<double> split;
  std::vector<Purchase> purchases;
  /// By the model.
  double expected_rmse_kmh = 0;
};

/// Finds the mixes of which the model expects most. It simulates nothing.
class MixSearch {
 public:
  /// No mix will cost more than `most_spend`. All three must outlive it.
  MixSearch(const Scenario& scenario, const Setup& setup, const Offers& offers, double most_spend);

  /// The best few that differ clearly, an even split, and each group alone. None is there twice,
  /// and none is empty. Throws an InputError if the money buys nothing.
  std::vector<Mix> candidates(double spend) const;
  /// The best routes and sites for these shares of the money.
  Mix buy(std::vector<double> split, double spend) const;
  /// The scenario with that mix, and with the groups that have no price. Its fleet may be empty.
  Scenario scenario_of(const Mix& mix) const;

 private:
  /// With the sites that would be best if there were no other sensors.
  Mix buy_roughly(std::vector<double> split, double spend) const;
  /// Adds what `money` buys, and returns what is left of it.
  double extend(Mix::Purchase& purchase, std::size_t offer, double money) const;
  Coverage coverage_of(const Mix& mix) const;
  double weighted_variance(const Coverage& coverage) const;
  double expected_rmse_kmh(const Mix& mix) const;
  std::vector<std::uint32_t> rank_routes(const Offer& offer) const;
  std::vector<SegmentIndex> rank_sites(const Offer& offer, const Coverage& others,
                                       std::size_t count) const;
  double cheapest_price() const;
  /// `30% buses + 70% taxis`.
  std::string split_name(const std::vector<double>& split) const;

  const Scenario& scenario_;
  const Setup& setup_;
  const Offers& offers_;
  CoverageModel model_;
  /// By segment: what a unit of the variance of f adds to the mean squared error.
  std::vector<double> weights_;
  double flicker_variance_ = 0;
  /// By offer: its routes or its sites, the best first.
  std::vector<std::vector<std::uint32_t>> rankings_;
};

}  // namespace roadsense
