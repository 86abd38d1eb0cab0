#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/stats/ranking.hpp"

// What a study found, in sentences.
namespace roadsense {

/// For each group: which entry is best, and whether its lead can be told from chance.
std::vector<std::string> study_answers(const Study& study, const Ranking& ranking);

}  // namespace roadsense
