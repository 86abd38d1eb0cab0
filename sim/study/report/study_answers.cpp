#include "sim/study/report/study_answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "sim/study/report/fleet_words.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

std::string for_group(const Plan& plan, const RankGroup& group) {
  if (!group.setting.empty()) return fmt::format("With {}, ", group.setting);
  return group.agents
             ? fmt::format(
                   "With {}, ",
                   many(
                       *group.agents,
                       member_noun(plan.combinations[group.placings.front().combination].scenario)))
             : "";
}

std::string quantity_of(double value, const Metric& metric) {
  return rounded(value) + (metric.unit.empty() ? "" : " " + metric.unit);
}

std::string answer_for(const Study& study, const RankGroup& group, const Metric& metric) {
  std::vector<const Placing*> ranked;
  for (const Placing& placing : group.placings) {
    if (placing.rank > 0) ranked.push_back(&placing);
  }
  std::string label = metric.label;
  label[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(label[0])));
  if (ranked.empty() && group.placings.front().verdict == Verdict::yardstick) {
    return for_group(study.plan, group) + "every entry sees the truth, so none is ranked.";
  }
  if (ranked.empty())
    return fmt::format("{}no run gave the {}.", for_group(study.plan, group), label);
  const auto name = [&](std::size_t i) {
    return name_in(group, study.plan, ranked[i]->combination);
  };
  std::string text = fmt::format("{}{} {}: the {} is {}", for_group(study.plan, group), name(0),
                                 ranked.size() > 1 ? "comes first" : "stands alone", label,
                                 quantity_of(ranked[0]->score.mean, metric));
  if (ranked.size() == 1) return text + '.';
  text += fmt::format(", against {} for {}", rounded(ranked[1]->score.mean), name(1));
  switch (ranked[1]->verdict) {
    case Verdict::worse:
      return text + ". The lead is too large to be chance.";
    default:
      return text + (std::isnan(ranked[1]->difference.low)
                         ? ". One run cannot tell that from chance."
                         : ". The runs cannot tell those two apart.");
  }
}

}  // namespace

std::vector<std::string> study_answers(const Study& study, const Ranking& ranking) {
  std::vector<std::string> answers;
  // Against the best, whatever baseline the tables have.
  for (const RankGroup& group : rank(study, ranking.metric, {}).groups) {
    answers.push_back(answer_for(study, group, ranking.metric));
  }
  return answers;
}

}  // namespace roadsense
