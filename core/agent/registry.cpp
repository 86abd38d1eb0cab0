#include <roadsense/registry.hpp>
#include <stdexcept>

#include "core/fusion/method.hpp"
#include "core/planning/policies/built_in.hpp"

namespace roadsense {
namespace {

template <typename Entry>
void add_named(std::vector<Entry>& entries, Entry entry, const std::string& kind) {
  for (const Entry& other : entries) {
    if (other.name != entry.name) continue;
    throw std::invalid_argument("there is already a " + kind + " named '" + entry.name + "'");
  }
  entries.push_back(std::move(entry));
}

}  // namespace

void Settings::fill_in(const std::vector<Parameter>& parameters) {
  for (const Parameter& parameter : parameters) {
    switch (parameter.kind) {
      case Parameter::Kind::text:
        texts.try_emplace(parameter.name, parameter.default_text);
        break;
      case Parameter::Kind::number_list:
        number_lists.try_emplace(parameter.name);
        break;
      case Parameter::Kind::text_list:
        text_lists.try_emplace(parameter.name);
        break;
      default:
        try_emplace(parameter.name, parameter.default_value);
    }
  }
}

Registry::Registry() {
  planning::add_walk_planners(*this);
  planning::add_max_entropy(*this);
  planning::add_tour(*this);
  planning::add_local_rules(*this);
  planning::add_taxi(*this);
  for (const FusionMethod& method : built_in_fusion()) add_fusion({method.name});
}

void Registry::add(Entry entry) { add_named(entries_, std::move(entry), "policy"); }

void Registry::add_fusion(FusionEntry entry) {
  add_named(fusion_entries_, std::move(entry), "fusion method");
}

void Registry::add_kernel(KernelEntry entry) {
  add_named(kernel_entries_, std::move(entry), "kernel");
}

void Registry::add_metric(MetricEntry entry) {
  add_named(metric_entries_, std::move(entry), "metric");
}

const Registry::Entry* Registry::find(const std::string& name) const {
  for (const Entry& entry : entries_) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

}  // namespace roadsense
