#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <roadsense/error.hpp>
#include <roadsense/main.hpp>
#include <string>
#include <system_error>

#include "core/base/interrupt.hpp"
#include "sim/io/output/staged_output.hpp"
#include "sim/io/text/memory_file.hpp"
#include "sim/python/native/bindings.hpp"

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

int run_program(const std::vector<nb::bytes>& words, nb::list entries) {
  const Policies policies(std::move(entries), Policies::Fault::ends_run);
  std::vector<const char*> argv{"roadsense"};
  for (const nb::bytes& word : words) argv.push_back(word.c_str());
  const nb::gil_scoped_release unlocked;
  return main(static_cast<int>(argv.size()), argv.data(), policies.registry());
}

void save_files(const nb::bytes& folder, const std::map<std::string, nb::bytes>& files) {
  Outputs outputs({});
  for (const auto& [name, content] : files) {
    write_file(outputs.file(std::filesystem::path(folder.c_str()) / name).path(),
               {content.c_str(), content.size()});
  }
  outputs.commit();
}

std::vector<std::string> built_in_policies() {
  const Registry registry;
  std::vector<std::string> names;
  for (const Registry::Entry& entry : registry.entries()) names.push_back(entry.name);
  return names;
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

Policies::Policies(nb::list entries, Fault fault) : entries_(std::move(entries)), fault_(fault) {
  for (const nb::handle entry : entries_) registry_.add(registry_entry(entry, *this));
}

nb::object Policies::network(const Network& network) {
  nb::object& made = networks_[&network];
  if (!made.is_valid()) {
    made = nb::module_::import_("roadsense").attr("Network")(**network_arrays(network));
  }
  return made;
}

void Policies::call_python(const std::function<void()>& work) {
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

void Policies::call_engine(const std::function<void()>& work) {
  const InterruptRelay relay;
  try {
    const nb::gil_scoped_release unlocked;
    work();
  } catch (...) {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    // Libraries pass an interruption on as a fault of their own.
    stop_if_interrupted();
    throw;
  }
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
  nb::class_<roadsense::MemoryFile>(module, "MemoryFile")
      .def("__init__",
           [](roadsense::MemoryFile* file, const nb::bytes& path, const nb::bytes& bytes) {
             new (file) roadsense::MemoryFile(path.c_str(), {bytes.c_str(), bytes.size()});
           });
  module.def("run_program", run_program);
  module.def("save_files", save_files);
  module.def("built_in_policies", built_in_policies);
  bind_view(module);
  bind_simulation(module);
  bind_use_cases(module);
}
