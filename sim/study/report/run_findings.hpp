#pragma once

#include <string>
#include <vector>

#include "sim/engine/observer.hpp"
#include "sim/study/report/fleet_words.hpp"
#include "sim/study/report/page.hpp"

// What a run came to, for a reader who knows traffic and no statistics.
namespace roadsense {

std::string run_answer(const RunSummary& summary, const FleetWords& words);
std::vector<KeyFigure> run_key_figures(const RunSummary& summary, const FleetWords& words);
std::vector<Finding> run_findings(const Setup& setup, const RunSummary& summary,
                                  const FleetWords& words);

/// What guidance on the fleet's map saved; empty if no driver was guided.
std::string guidance_text(const TrafficOptions& traffic, std::span<const Figure> figures);

/// Which sample the errors come from; empty if they take in every car and segment.
std::string sampling_note(std::span<const Figure> figures);

}  // namespace roadsense
