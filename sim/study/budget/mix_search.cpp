#include "sim/study/budget/mix_search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "core/base/interrupt.hpp"
#include "core/planning/placement/site_selection.hpp"
#include "sim/io/gtfs/timetable.hpp"
#include "sim/study/placement/detector_plan.hpp"
#include "sim/study/report/fleet_words.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kLeaders = 3;
/// Of the money, between any two leaders. The model is too rough to tell nearer mixes apart.
constexpr double kLeastMovedShare = 0.19;
/// Detectors times segments: the choice of sites holds four bytes for each pair.
constexpr double kMostSitePairs = 2.5e8;

/// Every way to share the money out in even parts, of which there are fewer among many groups.
std::vector<std::vector<double>> splits_among(std::size_t groups) {
  const int parts = groups <= 4 ? 10 : groups <= 6 ? 5 : 2;
  std::vector<std::vector<double>> splits;
  std::vector<double> split(groups);
  const std::function<void(std::size_t, int)> share_out = [&](std::size_t group, int left) {
    for (int own = group + 1 == groups ? left : 0; own <= left; ++own) {
      split[group] = 1.0 * own / parts;
      group + 1 == groups ? splits.push_back(split) : share_out(group + 1, left - own);
    }
  };
  share_out(0, parts);
  return splits;
}

double moved_share(const Mix& a, const Mix& b) {
  double moved = 0;
  for (std::size_t i = 0; i < a.split.size(); ++i) moved += std::abs(a.split[i] - b.split[i]) / 2;
  return moved;
}

bool serves_any(const Offer::Bus& bus, std::span<const std::uint32_t> routes) {
  return std::ranges::find_first_of(bus.routes, routes) != bus.routes.end();
}

/// One bus may serve several routes, and is equipped once.
std::vector<const Offer::Bus*> buses_to_add(const Offer& offer, std::uint32_t route,
                                            std::span<const std::uint32_t> equipped) {
  std::vector<const Offer::Bus*> buses;
  for (const Offer::Bus& bus : offer.buses) {
    if (serves_any(bus, {&route, 1}) && !serves_any(bus, equipped)) buses.push_back(&bus);
  }
  return buses;
}

double price_of(const std::vector<const Offer::Bus*>& buses) {
  double price = 0;
  for (const Offer::Bus* bus : buses) price += bus->price;
  return price;
}

/// Rounding must not lose the last one.
double affordable(double money, double price) {
  return price > 0 ? std::floor(money / price + 1e-9) : HUGE_VAL;
}

}  // namespace

MixSearch::MixSearch(const Scenario& scenario, const Setup& setup, const Offers& offers,
                     double most_spend)
    : scenario_(scenario),
      setup_(setup),
      offers_(offers),
      model_(setup.map->network, *setup.prior->kernel,
             std::min(setup.prior->time_scale_s, setup.scenario.time.duration_s.value_or(0))) {
  const std::vector<UsualSpread> spreads = usual_spreads(setup);
  const double all = std::inner_product(setup.weights.begin(), setup.weights.end(),
                                        setup.reading_chance.begin(), 0.0);
  for (SegmentIndex s = 0; s < spreads.size(); ++s) {
    const double weight = setup.weights[s] * setup.reading_chance[s] / all;
    weights_.push_back(weight * spreads[s].squared_scale);
    flicker_variance_ += weight * spreads[s].flicker_variance;
  }
  for (const Offer& offer : offers.groups) {
    std::vector<std::uint32_t>& ranking = rankings_.emplace_back();
    if (offer.kind == Offer::Kind::routes) ranking = rank_routes(offer);
    if (offer.kind != Offer::Kind::sites) continue;
    const double count =
        std::min({affordable(most_spend, offer.price), static_cast<double>(offer.most),
                  kMostSitePairs / static_cast<double>(spreads.size())});
    ranking = rank_sites(offer, coverage_of({}), static_cast<std::size_t>(count));
  }
}

double MixSearch::weighted_variance(const Coverage& coverage) const {
  stop_if_interrupted();
  const std::vector<double> variances = model_.variances(coverage);
  return std::inner_product(weights_.begin(), weights_.end(), variances.begin(), 0.0);
}

double MixSearch::expected_rmse_kmh(const Mix& mix) const {
  return std::sqrt(weighted_variance(coverage_of(mix)) + flicker_variance_);
}

/// Greedily, by gain for money. A route's gain is worked out anew only while its last one leads.
std::vector<std::uint32_t> MixSearch::rank_routes(const Offer& offer) const {
  std::priority_queue<std::pair<double, std::uint32_t>> race;
  for (const std::uint32_t route : offer.routes) race.emplace(HUGE_VAL, route);
  std::vector<std::uint32_t> ranked;
  Coverage coverage = coverage_of({});
  double variance = weighted_variance(coverage);
  while (!race.empty()) {
    const std::uint32_t route = race.top().second;
    race.pop();
    const auto buses = buses_to_add(offer, route, ranked);
    if (buses.empty()) continue;
    Coverage more = coverage;
    for (const Offer::Bus* bus : buses) more.add(bus->readings);
    const double less = weighted_variance(more);
    if (less >= variance) continue;
    if (const double gain = (variance - less) / price_of(buses);
        !race.empty() && gain < race.top().first) {
      race.emplace(gain, route);
      continue;
    }
    ranked.push_back(route);
    coverage = std::move(more);
    variance = less;
  }
  return ranked;
}

std::vector<SegmentIndex> MixSearch::rank_sites(const Offer& offer, const Coverage& others,
                                                std::size_t count) const {
  if (count == 0) return {};
  const Kernel& kernel = *setup_.prior->kernel;
  // What the other sensors explain is no longer there to gain.
  SiteProblem problem{.weights = model_.variances(others),
                      .own_shares = std::vector<double>(weights_.size()),
                      .count = count};
  for (SegmentIndex s = 0; s < weights_.size(); ++s)
    problem.weights[s] *= weights_[s] / std::max(kernel.variance(s), 1e-12);
  for (const ReadingRate& site : offer.readings) {
    problem.candidates.push_back(site.segment);
    problem.own_shares[site.segment] = model_.own_share(site);
  }
  return choose_sites(setup_.map->network, kernel, problem).sites;
}

Coverage MixSearch::coverage_of(const Mix& mix) const {
  Coverage coverage(setup_.map->network.size());
  coverage.add(offers_.owned);
  for (std::size_t i = 0; i < mix.purchases.size(); ++i) {
    const Offer& offer = offers_.groups[i];
    const Mix::Purchase& purchase = mix.purchases[i];
    if (offer.kind == Offer::Kind::count)
      coverage.add(offer.readings, static_cast<double>(purchase.agents));
    for (const Offer::Bus& bus : offer.buses) {
      if (serves_any(bus, purchase.picks)) coverage.add(bus.readings);
    }
    if (offer.kind != Offer::Kind::sites) continue;
    for (const SegmentIndex s : purchase.picks)
      coverage.add({&*std::ranges::lower_bound(offer.readings, s, {}, &ReadingRate::segment), 1});
  }
  return coverage;
}

double MixSearch::extend(Mix::Purchase& purchase, std::size_t place, double money) const {
  const Offer& offer = offers_.groups[place];
  const std::vector<std::uint32_t>& ranking = rankings_[place];
  if (offer.kind == Offer::Kind::routes) {
    for (const std::uint32_t route : ranking) {
      const auto buses = buses_to_add(offer, route, purchase.picks);
      if (buses.empty() || affordable(money, price_of(buses)) < 1) continue;
      purchase.picks.push_back(route);
      purchase.agents += buses.size();
      money -= price_of(buses);
    }
    return std::max(money, 0.0);
  }
  const bool has_sites = offer.kind == Offer::Kind::sites;
  const double more =
      std::min(affordable(money, offer.price),
               static_cast<double>((has_sites ? ranking.size() : offer.most) - purchase.agents));
  purchase.agents += static_cast<std::size_t>(more);
  if (has_sites)
    purchase.picks.assign(ranking.begin(),
                          ranking.begin() + static_cast<std::ptrdiff_t>(purchase.agents));
  return std::max(money - more * offer.price, 0.0);
}

Mix MixSearch::buy_roughly(std::vector<double> split, double spend) const {
  Mix mix{.split = std::move(split),
          .purchases = std::vector<Mix::Purchase>(offers_.groups.size())};
  double change = 0;
  for (std::size_t i = 0; i < mix.split.size(); ++i) {
    if (mix.split[i] > 0) change += extend(mix.purchases[i], i, mix.split[i] * spend);
  }
  for (std::size_t i = 0; i < mix.split.size(); ++i) {
    if (mix.split[i] > 0) change = extend(mix.purchases[i], i, change);
  }
  mix.expected_rmse_kmh = expected_rmse_kmh(mix);
  return mix;
}

Mix MixSearch::buy(std::vector<double> split, double spend) const {
  Mix mix = buy_roughly(std::move(split), spend);
  for (std::size_t i = 0; i < mix.purchases.size(); ++i) {
    if (offers_.groups[i].kind != Offer::Kind::sites || mix.split[i] == 1) continue;
    Mix::Purchase& purchase = mix.purchases[i];
    purchase.picks.clear();
    purchase.picks = rank_sites(offers_.groups[i], coverage_of(mix), purchase.agents);
  }
  mix.expected_rmse_kmh = expected_rmse_kmh(mix);
  return mix;
}

double MixSearch::cheapest_price() const {
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < rankings_.size(); ++i) {
    const Offer& offer = offers_.groups[i];
    if (offer.kind != Offer::Kind::routes) {
      least = std::min(least, offer.price);
      continue;
    }
    for (const std::uint32_t route : rankings_[i])
      least = std::min(least, price_of(buses_to_add(offer, route, {})));
  }
  return least;
}

std::string MixSearch::split_name(const std::vector<double>& split) const {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < split.size(); ++i) {
    if (split[i] > 0)
      parts.push_back(percent(split[i]) + ' ' + group_label(scenario_, offers_.groups[i].group));
  }
  return fmt::format("{}", fmt::join(parts, " + "));
}

std::vector<Mix> MixSearch::candidates(double spend) const {
  std::vector<Mix> found;
  const auto add = [&](std::string name, const std::vector<double>& split) {
    Mix mix = buy(split, spend);
    const bool is_empty = std::ranges::all_of(
        mix.purchases, [](const Mix::Purchase& purchase) { return purchase.agents == 0; });
    if (is_empty || std::ranges::count(found, mix.purchases, &Mix::purchases) > 0) return;
    mix.name = std::move(name);
    found.push_back(std::move(mix));
  };
  const std::size_t groups = offers_.groups.size();
  for (std::size_t i = 0; i < groups; ++i) {
    std::vector<double> split(groups);
    split[i] = 1;
    add(group_label(scenario_, offers_.groups[i].group) + " alone", split);
  }
  add("even split", std::vector(groups, 1 / static_cast<double>(groups)));

  std::vector<Mix> rough;
  for (std::vector<double>& split : splits_among(groups))
    rough.push_back(buy_roughly(std::move(split), spend));
  std::ranges::stable_sort(rough, {}, &Mix::expected_rmse_kmh);
  for (std::size_t rank = 1; rank <= kLeaders && !rough.empty(); ++rank) {
    const Mix leader = rough.front();
    add(split_name(leader.split), leader.split);
    std::erase_if(rough, [&](const Mix& other) {
      return moved_share(other, leader) < kLeastMovedShare || other.purchases == leader.purchases;
    });
  }
  if (!found.empty()) return found;
  const double least = cheapest_price();
  throw InputError(fmt::format(
      "--spend {}: it buys nothing that reads a road{}", spend,
      std::isinf(least)
          ? ""
          : "; the cheapest vehicle, detector or whole bus route costs " + money(least)));
}

Scenario MixSearch::scenario_of(const Mix& mix) const {
  Scenario scenario = scenario_;
  for (std::size_t i = offers_.groups.size(); i-- > 0;) {
    const Offer& offer = offers_.groups[i];
    const Mix::Purchase& purchase = mix.purchases[i];
    FleetGroup& group = scenario.fleet[offer.group];
    if (purchase.agents == 0) {
      scenario.fleet.erase(scenario.fleet.begin() + static_cast<std::ptrdiff_t>(offer.group));
    } else if (offer.kind == Offer::Kind::routes) {
      group.share.reset();
      group.routes.clear();
      for (const std::uint32_t route : purchase.picks)
        group.routes.push_back(setup_.timetables[offer.group]->routes[route].id);
    } else {
      group = resized(group, setup_.scenario.fleet[offer.group], purchase.agents);
      if (offer.kind == Offer::Kind::sites) group.start.clear();
      for (const SegmentIndex s : purchase.picks)
        group.start.push_back({setup_.map->network.segment(s).id});
    }
  }
  return scenario;
}

}  // namespace roadsense
