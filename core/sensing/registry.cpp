#include <roadsense/registry.hpp>
#include <stdexcept>

#include "core/sensing/built_in.hpp"

namespace roadsense {

Registry::Registry() {
  sensing::add_greedy_variance(*this);
  sensing::add_max_entropy(*this);
  sensing::add_variance_reduction(*this);
  sensing::add_hotspot(*this);
  sensing::add_patrol(*this);
  sensing::add_random(*this);
  sensing::add_stationary(*this);
}

void Registry::add(Entry entry) {
  if (find(entry.name) != nullptr) {
    throw std::invalid_argument("there is already a policy named '" + entry.name + "'");
  }
  entries_.push_back(std::move(entry));
}

const Registry::Entry* Registry::find(const std::string& name) const {
  for (const Entry& entry : entries_) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

}  // namespace roadsense
