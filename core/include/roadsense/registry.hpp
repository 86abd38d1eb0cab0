#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace roadsense {

class Fusion;
class Network;
class Policy;
class PriorView;
struct ScoredStep;

/// A setting that a policy declares. Scenarios are checked against it before anything runs.
struct Parameter {
  enum class Kind { number, integer, flag, text, number_list, text_list };

  std::string name;
  std::string help;
  Kind kind = Kind::number;
  double default_value = 0;
  double min = 0;
  double max = std::numeric_limits<double>::max();
  /// For Kind::text. A list is empty unless it is set.
  std::string default_text = {};
};

/// A value for every declared parameter. The map itself holds the numbers, and flags as 0 or 1.
struct Settings : std::map<std::string, double> {
  using map::map;
  Settings() = default;
  Settings(std::map<std::string, double> numbers) : map(std::move(numbers)) {}

  /// Gives each parameter that has no value its default.
  void fill_in(const std::vector<Parameter>& parameters);

  std::map<std::string, std::string> texts;
  std::map<std::string, std::vector<double>> number_lists;
  std::map<std::string, std::vector<std::string>> text_lists;
};

/// The policies, fusion methods, kernels and metrics that scenarios can name.
class Registry {
 public:
  struct Entry {
    std::string name;
    std::vector<Parameter> parameters;
    std::function<std::unique_ptr<Policy>(const Settings&)> make;
    /// For code or data outside the program's binaries: a text that changes whenever they do, so
    /// that `compare` does not reuse runs from before the change.
    std::string revision = {};
    /// It is shown the truth, so a study lists it as a yardstick and does not rank it.
    bool sees_truth = false;
  };

  struct FusionEntry {
    std::string name;
    /// Empty for a built-in method.
    std::function<std::unique_ptr<Fusion>(const PriorView&)> make;
    /// As for a policy.
    std::string revision = {};
  };

  struct KernelEntry {
    /// Of two segments' speeds: positive semidefinite, and 1 for a segment with itself. Any number
    /// of threads may call it.
    using Correlation = std::function<double(std::uint32_t, std::uint32_t)>;

    std::string name;
    /// Called for each length scale that learning tries. The network outlives the result.
    std::function<Correlation(const Network&, double length_scale_m)> make;
    /// As for a policy.
    std::string revision = {};
  };

  struct MetricEntry {
    std::string name;
    /// Its value at one step, or NaN for none; a run's is the mean over the steps after the
    /// warm-up. See <roadsense/metric.hpp>. Any number of threads may call it.
    std::function<double(const ScoredStep&)> score;
    std::string unit = {};
    bool higher_is_better = false;
    /// As for a policy.
    std::string revision = {};
  };

  /// Starts with what is built in.
  Registry();

  /// Adds a class derived from Policy. One with parameters has a static `parameters()` that
  /// declares them and a constructor that takes Settings.
  template <typename P>
  void add(const std::string& name) {
    if constexpr (std::is_constructible_v<P, const Settings&>) {
      add({name, P::parameters(), [](const Settings& s) { return std::make_unique<P>(s); }});
    } else {
      add({name, {}, [](const Settings&) { return std::make_unique<P>(); }});
    }
  }
  /// Throws std::invalid_argument if the name is taken.
  void add(Entry entry);

  /// Null if there is no such policy.
  const Entry* find(const std::string& name) const;
  /// In the order of their adding.
  const std::vector<Entry>& entries() const { return entries_; }

  /// Adds a class derived from Fusion, whose constructor takes a PriorView.
  template <typename F>
  void add_fusion(const std::string& name) {
    add_fusion({name, [](const PriorView& prior) { return std::make_unique<F>(prior); }});
  }
  /// Throws std::invalid_argument if the name is taken.
  void add_fusion(FusionEntry entry);
  const std::vector<FusionEntry>& fusion_entries() const { return fusion_entries_; }

  /// For `model.kernel`. Throws std::invalid_argument if the name is taken.
  void add_kernel(KernelEntry entry);
  /// Only those that were added.
  const std::vector<KernelEntry>& kernel_entries() const { return kernel_entries_; }

  /// For every output, and for `compare --metric`. Throws std::invalid_argument if the name is
  /// taken; a clash with a built-in metric shows when a run starts.
  void add_metric(MetricEntry entry);
  /// Only those that were added.
  const std::vector<MetricEntry>& metric_entries() const { return metric_entries_; }

 private:
  std::vector<Entry> entries_;
  std::vector<FusionEntry> fusion_entries_;
  std::vector<KernelEntry> kernel_entries_;
  std::vector<MetricEntry> metric_entries_;
};

}  // namespace roadsense
