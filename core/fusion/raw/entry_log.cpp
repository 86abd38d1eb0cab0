#include "core/fusion/raw/entry_log.hpp"

#include <algorithm>

namespace roadsense::fusion {

void EntryLog::add_origin(AgentId origin) {
  if (origin >= origins_.size()) origins_.resize(origin + 1);
}

void EntryLog::expire_before(double time_s) {
  index();
  for (Origin& origin : origins_) {
    for (; !origin.held.empty() && origin.held.front().time_s < time_s; origin.held.pop_front()) {
      std::vector<Entry>& entries = by_segment_[origin.held.front().segment];
      entries.erase(entries.begin(),
                    std::partition_point(entries.begin(), entries.end(), [&](const Entry& entry) {
                      return entry.reading.time_s < time_s;
                    }));
      ++origin.first;
    }
  }
}

EntryRange EntryLog::range_of(AgentId origin) const {
  if (origin >= origins_.size()) return {origin, 0, 0};
  const Origin& of = origins_[origin];
  return {origin, of.first, static_cast<std::uint32_t>(of.first + of.held.size())};
}

void EntryLog::index() {
  std::vector<Entry> fresh;
  for (AgentId id = 0; id < origins_.size(); ++id) {
    for (std::uint32_t& number = origins_[id].indexed; number < range_of(id).end; ++number) {
      fresh.push_back({id, number, at(id, number)});
    }
  }
  std::stable_sort(fresh.begin(), fresh.end(), [](const Entry& a, const Entry& b) {
    return a.reading.time_s < b.reading.time_s;
  });
  for (const Entry& entry : fresh) by_segment_[entry.reading.segment].push_back(entry);
}

}  // namespace roadsense::fusion
