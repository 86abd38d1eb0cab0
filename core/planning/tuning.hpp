#pragma once

#include <cstddef>
#include <cstdint>

namespace roadsense {

/// The numbers of the policies and of detector placement that were chosen by trial.
/// docs/policies.md says how they are used.
struct PlannerTuning {
  /// What a reading of a segment is taken to gain.
  struct Utility {
    double weight_power = 0.6;  ///< Damps the task's weight.
    /// Damps the prior variance: a road that varies much is visited again sooner, so a reading
    /// there serves for less time.
    double revisit_power = 0.3;
    /// A second look has half its utility after this many steps. Where nothing is forgotten, this
    /// alone keeps an agent from circling.
    double rest_steps = 10;
    double unvisited_share = 0.5;     ///< Of the prior variance, added until a first visit.
    double spell_steps = 8;           ///< How long a gap in a road's readings lasts.
    double least_uncertainty = 0.01;  ///< For `hotspot`: jams outdo a Gaussian's tail.
    double unseen_steps = 100;        ///< For `stalest`: the age of an unseen road at the start.
  } utility;

  /// Yielding to the other agents' announced walks.
  struct Claims {
    /// Plans change, so a claim fades along its walk. Claims that all held in full would hem in the
    /// last agent to plan, which would then circle.
    double fading_steps = 10;
    /// A higher id's walk counts this much, until it must have been driven. If all yielded in full
    /// to all, a late message would make every agent leave the same street to the others.
    double heed_of_higher = 0.5;
    double most_lost = 0.1;  ///< With more of its walk claimed, an agent searches again.
  } claims;

  /// The search for a walk. The first three are the defaults of parameters.
  struct Beam {
    double lookahead = 10;        ///< Segments in a walk.
    double width = 24;            ///< Walks kept at each depth.
    double discount = 0.9;        ///< Of a segment, against the one before.
    std::uint8_t most_alike = 2;  ///< Walks with one end, lest they crowd out others.
  } beam;

  /// The look far afield, for a district to set out for.
  struct Journeys {
    std::size_t every_plans = 4;   ///< How often an agent looks.
    std::size_t segments = 3000;   ///< How far.
    double district_links = 4;     ///< Segments at the end of the way, that stand for it.
    double least_factor = 6;       ///< Its utility over that of the best walk nearby,
    double halving_links = 40;     ///< after that is halved for this distance.
    double promise_margin = 1.25;  ///< It does not look if it needs this times what it last found,
    std::size_t most_skipped = 7;  ///< but skips no more looks than these.
  } journey;

  /// The policy `tour`.
  struct Tours {
    double least_chance = 0.3;    ///< Roads that give a reading less often are no stops.
    double usual_limit_kmh = 50;  ///< Of a road that has no speed limit.
    double heavy = 3;             ///< Roads of this times the mean weight get their own lap.
    std::size_t near_stops = 48;  ///< Tried from each stop, to shorten the route.
  } tour;

  /// Choosing sites for detectors on a large network.
  struct Placement {
    std::size_t largest_exact = 3000;     ///< Up to this, a site is weighed everywhere.
    std::size_t near = 192;               ///< Beyond it, on this many nearest segments,
    std::size_t far = 128;                ///< and on an even sample of the others.
    std::size_t least_shortlist = 4000;   ///< Candidates that stay in the race,
    std::size_t shortlist_per_site = 20;  ///< or this many a site, if that is more.
    std::size_t rivals = 6;               ///< The nearest that a better one keeps out.
  } placement;
};

inline constexpr PlannerTuning kPlanner;

}  // namespace roadsense
