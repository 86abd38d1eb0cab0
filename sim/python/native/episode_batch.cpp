// Many episodes that Python steps at once.
#include "sim/engine/learning/episode_batch.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "sim/python/native/worker.hpp"

namespace roadsense::python {
namespace {

class BoundBatch {
 public:
  using Actions = nb::ndarray<const std::size_t, nb::c_contig, nb::device::cpu>;

  BoundBatch(const Prepared& prepared, const EpisodeRules& rules, std::size_t copies,
             const std::string& reward, bool as_graph, std::size_t days, std::optional<int> threads)
      : worker_(prepared.setups, threads) {
    EpisodeBatch::Options options{.copies = copies,
                                  .rules = rules,
                                  .sight = as_graph ? Sight::graph : Sight::turns,
                                  .days = days};
    if (reward == "error") options.reward = &Reward::error;
    if (reward == "team") options.reward = &Reward::team;
    worker_.run([&] {
      batch_ = std::make_unique<EpisodeBatch>(prepared.setup, prepared.setups->plugins.registry(),
                                              options);
    });
  }

  nb::tuple reset(std::uint64_t seed) {
    return arrays([&] { return batch_->reset(seed); });
  }

  nb::tuple step(const Actions& actions) {
    const std::vector<std::size_t> chosen(actions.data(), actions.data() + actions.size());
    return arrays([&] { return batch_->step(chosen); });
  }

 private:
  /// The members of the frame, in their order.
  nb::tuple arrays(const std::function<EpisodeBatch::Frame()>& make) {
    EpisodeBatch::Frame frame;
    worker_.run([&] { frame = make(); });
    const EpisodeBatch::Options& options = batch_->options();
    const std::size_t agents = options.rules.learners.size();
    const auto by_agent = [&](auto& values) {
      return to_array(std::move(values), {options.copies, agents});
    };
    const auto tables = [&](std::vector<float>& cells) {
      if (cells.empty()) return nb::object(nb::none());
      return to_array(std::move(cells),
                      {options.copies, agents, rows_of(options.sight), columns_of(options.sight)});
    };
    return nb::make_tuple(tables(frame.tables), by_agent(frame.working), by_agent(frame.rewards),
                          by_agent(frame.terminated), by_agent(frame.truncated),
                          to_array(std::move(frame.ended)), tables(frame.last_tables));
  }

  Worker worker_;
  std::unique_ptr<EpisodeBatch> batch_;
};

}  // namespace

void bind_episode_batch(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<BoundBatch>(module, "EpisodeBatch")
      .def(nb::init<const Prepared&, const EpisodeRules&, std::size_t, const std::string&, bool,
                    std::size_t, std::optional<int>>(),
           "prepared"_a, "rules"_a, "copies"_a, "reward"_a, "as_graph"_a, "days"_a,
           "threads"_a.none())
      .def("reset", &BoundBatch::reset)
      .def("step", &BoundBatch::step);
}

}  // namespace roadsense::python
