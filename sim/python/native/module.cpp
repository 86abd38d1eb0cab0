#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <pthread.h>
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <roadsense/error.hpp>
#include <roadsense/main.hpp>
#include <string>
#include <system_error>
#include <thread>

#include "core/base/interrupt.hpp"
#include "sim/io/output/staged_output.hpp"
#include "sim/io/text/memory_file.hpp"
#include "sim/metrics/registered_metrics.hpp"
#include "sim/python/native/bindings.hpp"
#include "sim/scenario/names.hpp"

namespace roadsense::python {
namespace {

/// While any one lives, Ctrl-C reaches the engine as well as Python. The GIL guards the count.
class InterruptRelay {
 public:
  InterruptRelay() {
    if (calls_++ > 0) return;
    sigaction(SIGINT, nullptr, &pythons_);
    relaying_ = pythons_.sa_handler != SIG_IGN && pythons_.sa_handler != SIG_DFL &&
                (pythons_.sa_flags & SA_SIGINFO) == 0;
    if (!relaying_) return;
    struct sigaction both = pythons_;
    both.sa_handler = [](int signal) {
      set_interrupted(true);
      pythons_.sa_handler(signal);
    };
    sigaction(SIGINT, &both, nullptr);
  }
  ~InterruptRelay() {
    if (--calls_ > 0 || !relaying_) return;
    sigaction(SIGINT, &pythons_, nullptr);
    set_interrupted(false);
  }
  InterruptRelay(const InterruptRelay&) = delete;
  InterruptRelay& operator=(const InterruptRelay&) = delete;

 private:
  static inline int calls_ = 0;
  static inline bool relaying_ = false;
  static inline struct sigaction pythons_ {};
};

/// Counts the calls that are in the engine, under the GIL. Python ends a daemon thread by unwinding
/// it when it next asks for the GIL, which aborts in C++. So such calls are ended before that.
class EngineCall {
 public:
  EngineCall() {
    leave_if_exiting();
    ++under_way_;
  }
  ~EngineCall() { --under_way_; }
  EngineCall(const EngineCall&) = delete;
  EngineCall& operator=(const EngineCall&) = delete;

  /// SystemExit ends a thread in silence.
  static void leave_if_exiting() {
    if (!exiting_thread_ || exiting_thread_ == std::this_thread::get_id()) return;
    PyErr_SetNone(PyExc_SystemExit);
    throw nb::python_error();
  }

  static void end_all() {
    using namespace std::chrono_literals;
    exiting_thread_ = std::this_thread::get_id();
    // Not for ever, as a call may be stuck in the user's own code.
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    while (under_way_ > 0 && std::chrono::steady_clock::now() < deadline) {
      set_interrupted(true);
      const nb::gil_scoped_release unlocked;
      std::this_thread::sleep_for(1ms);
    }
    set_interrupted(false);
  }

  /// A forked child has none of its parent's other threads.
  static void forget_all() { under_way_ = 0; }

 private:
  static inline int under_way_ = 0;
  static inline std::optional<std::thread::id> exiting_thread_;
};

int run_program(const std::vector<nb::bytes>& words, nb::list entries) {
  const Plugins plugins(std::move(entries), Plugins::Fault::ends_run);
  std::vector<const char*> argv{"roadsense"};
  for (const nb::bytes& word : words) argv.push_back(word.c_str());
  const nb::gil_scoped_release unlocked;
  return main(static_cast<int>(argv.size()), argv.data(), plugins.registry());
}

void save_files(const nb::bytes& folder, const std::map<std::string, nb::bytes>& files) {
  Outputs outputs({});
  for (const auto& [name, content] : files) {
    write_file(outputs.file(std::filesystem::path(folder.c_str()) / name).path(),
               {content.c_str(), content.size()});
  }
  outputs.commit();
}

bool is_built_in(const std::string& kind, const std::string& name) {
  const Registry registry;
  if (kind == "policy") return registry.find(name) != nullptr;
  if (kind == "metric") return is_metric_name_taken(name);
  if (kind == "kernel") return std::ranges::count(spelling::kKernels, name) > 0;
  return std::ranges::count(registry.fusion_entries(), name, &Registry::FusionEntry::name) > 0;
}

void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& fault) {
    PyErr_SetObject(static_cast<PyObject*>(input_error), to_text(fault.what()).ptr());
  } catch (const std::system_error& fault) {
    PyErr_SetObject(PyExc_OSError,
                    nb::make_tuple(fault.code().value(), to_text(fault.what())).ptr());
  } catch (const Interrupted&) {
    // Python has noted the signal too, and would otherwise raise it a second time.
    if (PyErr_CheckSignals() == 0) PyErr_SetNone(PyExc_KeyboardInterrupt);
  }
}

}  // namespace

nb::object to_text(const std::string& bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

Plugins::Plugins(nb::list entries, Fault fault) : entries_(std::move(entries)), fault_(fault) {
  for (const nb::handle entry : entries_) {
    const auto kind = nb::cast<std::string>(entry.attr("kind"));
    if (kind == "policy") registry_.add(policy_entry(entry, *this));
    if (kind == "fusion") registry_.add_fusion(fusion_entry(entry, *this));
    if (kind == "kernel") registry_.add_kernel(kernel_entry(entry, *this));
    if (kind == "metric") registry_.add_metric(metric_entry(entry, *this));
  }
}

nb::object Plugins::network(const Network& network) {
  nb::object& made = networks_[&network];
  if (!made.is_valid()) {
    made = nb::module_::import_("roadsense").attr("Network")(**network_arrays(network));
  }
  return made;
}

void Plugins::call_python(const std::function<void()>& work) {
  const nb::gil_scoped_acquire locked;
  // A study outlasts the failure of a run, but not an interruption.
  if (failure_) throw Interrupted();
  try {
    work();
  } catch (const nb::python_error& raised) {
    if (fault_ == Fault::ends_run) throw std::runtime_error(raised.what());
    if (!failure_) failure_ = std::current_exception();
    throw Interrupted();
  }
}

void Plugins::call_engine(const std::function<void()>& work) {
  const EngineCall call;
  const InterruptRelay relay;
  try {
    const nb::gil_scoped_release unlocked;
    work();
  } catch (...) {
    EngineCall::leave_if_exiting();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    // Libraries pass an interruption on as a fault of their own.
    stop_if_interrupted();
    throw;
  }
  EngineCall::leave_if_exiting();
}

Warn collect_warnings(nb::handle lines) {
  return [lines](const std::string& text) {
    const nb::gil_scoped_acquire locked;
    nb::borrow<nb::list>(lines).append(to_text(text));
  };
}

nb::dict network_arrays(const Network& network) {
  nb::list ids;
  nb::list names;
  std::vector<double> lengths_m;
  std::vector<double> limits_kmh;
  std::vector<std::int64_t> lanes;
  std::vector<double> midpoints;
  std::vector<double> points;
  std::vector<std::int64_t> shape_starts{0};
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const Segment& segment = network.segment(s);
    ids.append(to_text(segment.id));
    names.append(to_text(segment.name));
    lengths_m.push_back(segment.length_m);
    limits_kmh.push_back(
        segment.speed_limit_kmh.value_or(std::numeric_limits<double>::quiet_NaN()));
    lanes.push_back(segment.lanes);
    midpoints.insert(midpoints.end(), {network.midpoint(s).x, network.midpoint(s).y});
    for (const Point point : segment.shape) points.insert(points.end(), {point.x, point.y});
    shape_starts.push_back(std::ssize(points) / 2);
  }
  std::vector<std::int64_t> links;
  for (const Link& link : network.links()) links.insert(links.end(), {link.from, link.to});

  nb::dict arrays;
  arrays["ids"] = nb::tuple(ids);
  arrays["names"] = nb::tuple(names);
  arrays["length_m"] = to_array(std::move(lengths_m));
  arrays["speed_limit_kmh"] = to_array(std::move(limits_kmh));
  arrays["lanes"] = to_array(std::move(lanes));
  arrays["midpoints"] = to_array(std::move(midpoints), {network.size(), 2});
  arrays["links"] = to_array(std::move(links), {network.links().size(), 2});
  arrays["points"] =
      to_array(std::move(points), {static_cast<std::size_t>(shape_starts.back()), 2});
  arrays["shape_starts"] = to_array(std::move(shape_starts));
  return arrays;
}

}  // namespace roadsense::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature
NB_MODULE(_native, module) {
  using namespace roadsense::python;
  // What a user's globals still hold at exit is no leak.
  nb::set_leak_warnings(false);
  PyObject* input_error = PyErr_NewExceptionWithDoc("roadsense.InputError",
                                                    "A fault in a call, a scenario or a data file.",
                                                    PyExc_ValueError, nullptr);
  module.attr("InputError") = nb::handle(input_error);
  nb::register_exception_translator(translate, input_error);

  module.attr("VERSION") = ROADSENSE_VERSION;
  pthread_atfork(nullptr, nullptr, &EngineCall::forget_all);
  nb::class_<roadsense::MemoryFile>(module, "MemoryFile")
      .def("__init__",
           [](roadsense::MemoryFile* file, const nb::bytes& path, const nb::bytes& bytes) {
             new (file) roadsense::MemoryFile(path.c_str(), {bytes.c_str(), bytes.size()});
           });
  module.def("run_program", run_program);
  module.def("save_files", save_files);
  module.def("is_built_in", is_built_in);
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(&EngineCall::end_all));
  bind_view(module);
  bind_prior(module);
  bind_simulation(module);
  bind_episode_batch(module);
  bind_use_cases(module);
}
