// Fusion methods, kernels and metrics written in Python.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdint>
#include <roadsense/fusion.hpp>
#include <roadsense/metric.hpp>

#include "sim/python/native/bindings.hpp"

namespace roadsense::python {
namespace {

using LentPrior = Borrowed<const PriorView>;
/// The package makes sure of its type and its shape.
using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

template <typename T>
nb::object copied(std::span<const T> values) {
  return to_array(std::vector<T>(values.begin(), values.end()));
}

nb::object to_indices(std::span<const SegmentIndex> segments) {
  return to_array(std::vector<std::int64_t>(segments.begin(), segments.end()));
}

/// Calls the package's `FusionAdapter`, which has the user's object.
class PythonFusion final : public Fusion {
 public:
  /// Under the GIL.
  PythonFusion(nb::handle entry, const PriorView& prior, Plugins& plugins)
      : plugins_(plugins),
        prior_(std::make_unique<Loan<const PriorView>>(prior, plugins.network(prior.network()))),
        adapter_(entry.attr("make")(prior_->object())) {}
  ~PythonFusion() override {
    const nb::gil_scoped_acquire locked;
    adapter_.reset();
    prior_.reset();
  }

  void sense(const Reading& reading) override {
    if (!unseen_.empty() && unseen_.back().time_s != reading.time_s) call([] {});
    unseen_.push_back(reading);
  }

  std::optional<Note> broadcast() override {
    std::optional<Note> note;
    call([&] {
      if (const nb::object made = adapter_.attr("broadcast")(); !made.is_none())
        note = to_note(made);
    });
    return note;
  }

  void receive(AgentId sender, const Note& note) override {
    call([&] { adapter_.attr("receive")(sender, note.topic, note.words, note.numbers); });
  }

  Estimate estimate(SegmentIndex s, double time_s) const override {
    return estimates({&s, 1}, time_s).front();
  }

  std::vector<Estimate> estimates(std::span<const SegmentIndex> segments,
                                  double time_s) const override {
    std::vector<Estimate> all(segments.size());
    call([&] {
      const auto rows = nb::cast<Numbers>(adapter_.attr("estimate")(to_indices(segments), time_s));
      for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = {rows.data()[i], rows.data()[all.size() + i]};
    });
    return all;
  }

  std::optional<std::vector<double>> covariance(std::span<const SegmentIndex> rows,
                                                std::span<const SegmentIndex> columns,
                                                double time_s) const override {
    std::optional<std::vector<double>> block;
    call([&] {
      const nb::object made =
          adapter_.attr("covariance")(to_indices(rows), to_indices(columns), time_s);
      if (made.is_none()) return;
      const auto by_column = nb::cast<Numbers>(made);
      block.emplace(by_column.data(), by_column.data() + by_column.size());
    });
    return block;
  }

 private:
  /// A step's readings are handed over together, before whatever is asked next.
  void call(const std::function<void()>& work) const {
    plugins_.call_python([&] {
      if (!unseen_.empty()) adapter_.attr("sense")(to_readings(std::exchange(unseen_, {})));
      work();
    });
  }

  Plugins& plugins_;
  std::unique_ptr<Loan<const PriorView>> prior_;
  nb::object adapter_;
  mutable std::vector<Reading> unseen_;
};

template <typename Entry>
Entry named_as(nb::handle entry) {
  return {.name = nb::cast<std::string>(entry.attr("name")),
          .revision = nb::cast<std::string>(entry.attr("revision"))};
}

nb::object prior_covariance(const LentPrior& lent, nb::handle rows, nb::handle columns,
                            double time_s, std::optional<double> columns_s) {
  const PriorView& prior = lent.get();
  const Walk down = to_segments(prior.network(), rows);
  const Walk across = columns.is_none() ? down : to_segments(prior.network(), columns);
  std::vector<double> block;
  block.reserve(down.size() * across.size());
  for (const SegmentIndex row : down) {
    for (const SegmentIndex column : across) {
      block.push_back(prior.covariance(row, time_s, column, columns_s.value_or(time_s)));
    }
  }
  return to_array(std::move(block), {down.size(), across.size()});
}

}  // namespace

nb::object to_readings(std::span<const Reading> readings) {
  const auto column = [&](double Reading::*member) {
    std::vector<double> values(readings.size());
    std::ranges::transform(readings, values.begin(), member);
    return to_array(std::move(values));
  };
  Walk segments(readings.size());
  std::ranges::transform(readings, segments.begin(), &Reading::segment);
  return nb::module_::import_("roadsense")
      .attr("Readings")(column(&Reading::time_s), to_indices(segments), column(&Reading::speed_kmh),
                        column(&Reading::noise_variance));
}

Registry::FusionEntry fusion_entry(nb::handle entry, Plugins& plugins) {
  auto made = named_as<Registry::FusionEntry>(entry);
  made.make = [entry, &plugins](const PriorView& prior) {
    std::unique_ptr<Fusion> fusion;
    plugins.call_python([&] { fusion = std::make_unique<PythonFusion>(entry, prior, plugins); });
    return fusion;
  };
  return made;
}

/// The whole matrix is asked for at once, so that no thread needs the GIL to read it.
Registry::KernelEntry kernel_entry(nb::handle entry, Plugins& plugins) {
  auto made = named_as<Registry::KernelEntry>(entry);
  made.make = [entry, &plugins](const Network& network, double length_scale_m) {
    Numbers matrix;
    plugins.call_python([&] {
      matrix = nb::cast<Numbers>(entry.attr("make")(plugins.network(network), length_scale_m));
    });
    return [matrix, size = network.size()](std::uint32_t a, std::uint32_t b) {
      return matrix.data()[b * size + a];
    };
  };
  return made;
}

Registry::MetricEntry metric_entry(nb::handle entry, Plugins& plugins) {
  auto made = named_as<Registry::MetricEntry>(entry);
  made.unit = nb::cast<std::string>(entry.attr("unit"));
  made.higher_is_better = nb::cast<bool>(entry.attr("higher_is_better"));
  made.score = [entry, &plugins](const ScoredStep& step) {
    std::vector<double> own_maps;
    for (const auto& map : step.own_maps) own_maps.insert(own_maps.end(), map.begin(), map.end());
    double value = 0;
    plugins.call_python([&] {
      value = nb::cast<double>(entry.attr("make")(
          plugins.network(step.network), step.time_s, copied(step.truth), copied(step.weights),
          to_array(step.best.mean), to_array(step.best.sd),
          to_array(std::move(own_maps), {step.own_maps.size(), step.network.size()})));
    });
    return value;
  };
  return made;
}

void bind_prior(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<LentPrior>(module, "Prior", "What every agent knows before any reading.")
      .def_prop_ro(
          "network", [](const LentPrior& p) { return p.network; }, "The road map.")
      .def_prop_ro(
          "memory_s", [](const LentPrior& p) { return p.get().memory_s(); },
          "Over a lapse, covariances fall by exp(-lapse / memory_s).")
      .def(
          "mean",
          [](const LentPrior& p, nb::handle given, double time_s) {
            return by_segment(p.get().network(), given,
                              [&](SegmentIndex s) { return p.get().mean(s, time_s); });
          },
          "segments"_a.none(), "time_s"_a, "The usual speed then, in km/h.")
      .def(
          "variance",
          [](const LentPrior& p, nb::handle given, double time_s) {
            return by_segment(p.get().network(), given, [&](SegmentIndex s) {
              return p.get().covariance(s, time_s, s, time_s);
            });
          },
          "segments"_a.none(), "time_s"_a, "Of the part of the speed that lasts.")
      .def("covariance", prior_covariance, "rows"_a.none(), "columns"_a.none(), "time_s"_a,
           "columns_time_s"_a = nb::none(), "Between two lists of segments, at one time or two.");
}

}  // namespace roadsense::python
