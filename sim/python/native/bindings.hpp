#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <roadsense/policy.hpp>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/base/warn.hpp"

// What the parts of the module `roadsense._native` share. The package around it holds the rest.
namespace roadsense::python {

namespace nb = nanobind;

/// An array that owns its values, so that it outlives whatever they were taken from.
template <typename T>
nb::object to_array(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto* owned = new std::vector<T>(std::move(values));
  owned->reserve(1);
  const nb::capsule owner(owned,
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  return nb::cast(nb::ndarray<nb::numpy, T>(owned->data(), shape, owner));
}

template <typename T>
nb::object to_array(std::vector<T> values) {
  const std::size_t size = values.size();
  return to_array(std::move(values), {size});
}

/// What Python holds of an object of the engine's. It may be kept, but no longer used.
template <typename T>
struct Borrowed {
  T* target;
  /// For a view: its network, as the package's class.
  nb::object network;

  T& get() const {
    if (target != nullptr) return *target;
    throw std::runtime_error(
        "what an agent knows holds for one turn only, and a prior for one run: copy what you need");
  }
};

/// Lends an object to Python for as long as it lives. It is made and destroyed under the GIL.
template <typename T>
class Loan {
 public:
  explicit Loan(T& target, nb::object network = nb::object())
      : object_(nb::cast(Borrowed<T>{&target, std::move(network)})) {}
  ~Loan() { nb::inst_ptr<Borrowed<T>>(object_)->target = nullptr; }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  const nb::object& object() const { return object_; }

 private:
  nb::object object_;
};

/// What is built in and what is written in Python: policies, fusion methods, kernels and metrics.
/// It serves one command, or one simulation and its copies.
class Plugins {
 public:
  /// What an exception in the user's code ends.
  enum class Fault { ends_run, ends_call };

  /// `entries` are the package's `Entry` objects.
  Plugins(nb::list entries, Fault fault);
  Plugins(const Plugins&) = delete;
  Plugins& operator=(const Plugins&) = delete;

  const Registry& registry() const { return registry_; }
  /// One object for each network, however many agents ask.
  nb::object network(const Network& network);

  /// Calls into Python from any thread of the engine's.
  void call_python(const std::function<void()>& work);
  /// Does long work without the GIL. Ctrl-C stops it, and a policy's exception comes out as it was.
  void call_engine(const std::function<void()>& work);

 private:
  nb::list entries_;
  Fault fault_;
  Registry registry_;
  // The GIL guards these two.
  std::map<const Network*, nb::object> networks_;
  std::exception_ptr failure_;
};

/// A file's name, or a cell that a message quotes, need not be UTF-8.
nb::object to_text(const std::string& bytes);

/// Appends each warning to `lines`, which must outlive the result.
Warn collect_warnings(nb::handle lines);
nb::dict network_arrays(const Network& network);
/// An index in the network, or IndexError.
SegmentIndex to_segment(const Network& network, nb::handle given);
/// None stands for all.
Walk to_segments(const Network& network, nb::handle given);
/// A number for one segment, and for several an array; `prepare` is then told of them first.
nb::object by_segment(const Network& network, nb::handle given,
                      const std::function<double(SegmentIndex)>& of,
                      const std::function<void(const Walk&)>& prepare = {});
/// From the package's `Note`, which it has checked.
Note to_note(nb::handle note);

/// The package's `Readings`.
nb::object to_readings(std::span<const Reading> readings);

Registry::Entry policy_entry(nb::handle entry, Plugins& plugins);
Registry::FusionEntry fusion_entry(nb::handle entry, Plugins& plugins);
Registry::KernelEntry kernel_entry(nb::handle entry, Plugins& plugins);
Registry::MetricEntry metric_entry(nb::handle entry, Plugins& plugins);

void bind_view(nb::module_& module);
void bind_prior(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_episode_batch(nb::module_& module);
void bind_use_cases(nb::module_& module);

}  // namespace roadsense::python
