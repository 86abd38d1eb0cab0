#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <roadsense/registry.hpp>
#include <string>
#include <variant>
#include <vector>

#include "core/base/warn.hpp"
#include "sim/io/output/result_files.hpp"
#include "sim/scenario/scenario.hpp"

namespace roadsense {

// What run, compare, predict, match, place, budget and fit have in common. Each is a function from
// a request to a result in memory, which the command line and Python both call.

/// What a caller lends to a use case. Any thread may call its functions.
struct Context {
  const Registry& registry;
  Warn warn = [](const std::string&) {};
  /// Takes a line on how the work is going.
  Warn inform = [](const std::string&) {};
  std::function<void(const std::string& label, std::size_t done, std::size_t total)> progress =
      [](const std::string&, std::size_t, std::size_t) {};
  /// Tables that grow with every step go straight to the folder, and the result lacks them.
  bool streams_tables = false;
};

/// A member of a request, as data: an option of the command line, and a keyword in Python.
struct Argument {
  /// `--out` for an option, `SCENARIO` for a positional argument.
  std::string name;
  std::string help;
  /// Where the value goes. A bool is a flag, and a vector an option that repeats.
  std::variant<bool*, std::string*, std::optional<double>*, std::optional<std::uint64_t>*,
               std::vector<std::string>*>
      target;
  bool required = false;
};

struct ScenarioRequest {
  /// A file, or the name of a built-in scenario.
  std::string scenario;
  /// Each `KEY=VALUE`.
  std::vector<std::string> set;
  std::optional<std::uint64_t> seed;

  /// These three, and then `more`.
  std::vector<Argument> arguments(const std::vector<Argument>& more = {});
  std::vector<Override> overrides() const;
  Scenario load(const Registry& registry) const;
  /// The scenario's file, those that it names, and `more`.
  std::vector<std::filesystem::path> inputs(const Scenario& loaded,
                                            const std::vector<std::string>& more = {}) const;
};

/// A request whose result has a report, with maps and charts.
struct ReportRequest : ScenarioRequest {
  bool no_basemap = false;
  bool no_title = false;

  /// Those of the scenario, then `more`, and then these two.
  std::vector<Argument> report_arguments(std::vector<Argument> more);
};

inline constexpr const char* kNoBasemapHelp =
    "Leave water, parks, railways, buildings and places out of the maps";

/// Its files refer to its other members, so it is never copied or moved.
class Result {
 public:
  virtual ~Result() = default;

  /// Keeps each warning once, and passes it on to the caller.
  Warn warnings_to(const Context& context);

  /// For people.
  std::string text;
  std::vector<std::string> warnings;
  ResultFiles files;
  /// False if a part of the work failed.
  bool complete = true;

 private:
  std::mutex warnings_mutex_;
};

struct Command {
  std::string name;
  std::string help;
  std::string example;
  std::vector<Argument> arguments;
  /// It keeps alive what the arguments point to. The result is null if it has printed its own.
  std::function<std::unique_ptr<Result>(const Context&)> run;
};

/// With new requests at each call.
std::vector<Command> use_cases();

/// Does `work` on so many threads; with none given, on one a processor.
void on_threads(std::optional<std::uint64_t> threads, const std::function<void()>& work);

}  // namespace roadsense
