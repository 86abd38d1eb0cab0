#include "sim/io/probes/probe_log.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cctype>
#include <roadsense/error.hpp>
#include <set>
#include <string_view>

#include "sim/io/packed/archive.hpp"
#include "sim/io/packed/binary_formats.hpp"
#include "sim/io/probes/formats/log_builder.hpp"
#include "sim/io/probes/log_checks.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

ProbeFile read_any_format(const ProbeSource& source, LogBuilder& log) {
  const std::string root = xml_root(source.file);
  if (root.empty()) return read_probe_table(source, log);
  if (root == "gpx") return read_gpx(source, log);
  if (root == "fcd-export") return read_sumo_fcd(source, log);
  throw InputError("holds <" + root +
                   ">, and probe records are a table, <gpx>, or SUMO's <fcd-export>");
}

/// Reads a folder or a zip, in which a file with no column of vehicles is one vehicle's.
ProbeFile read_each_file(const ProbeSource& whole, LogBuilder& log) {
  std::optional<ProbeFile> all;
  std::set<std::string> causes;
  for_each_data_file(whole.file, [&](const std::filesystem::path& file) {
    if (file.extension() == ".npy") throw numpy_archive_refusal(whole.file);
    if (trim(InputFile(file).read()).empty()) return;
    const Warn warn_once = [&](const std::string& text) {
      if (causes.insert(text.substr(std::min(file.string().size(), text.size()))).second)
        whole.warn(text);
    };
    std::filesystem::path name = file.lexically_relative(whole.file);
    if (name.extension() == ".gz" || name.extension() == ".bz2") name.replace_extension();
    const ProbeSource source{file, whole.options, whole.map, warn_once, name.replace_extension()};
    const std::size_t before = log.fixes().size();
    const ProbeFile own = naming_file(file, [&] { return read_any_format(source, log); });
    if (log.fixes().size() == before) return;
    if (all && (own.kind != all->kind || own.clock != all->clock))
      throw InputError(file, 0, "has other kinds of place or time than the files before it");
    if (!all || own.may_mix_vehicles) all = own;
  });
  return all.value_or(ProbeFile{});
}

void settle_plain_seconds(ProbeLog& log, const TableOptions& options) {
  // A run's own records count from its start, whatever the user's files do.
  constexpr double kSoonS = 900;
  if (log.clock != ProbeClock::offset || (log.may_be_own && log.has_noise && log.first_s < kSoonS))
    return;
  if (options.seconds_from == SecondsFrom::midnight) log.clock = ProbeClock::of_day;
  if (options.seconds_from == SecondsFrom::traffic) log.clock = ProbeClock::simulation;
}

InputError no_such_type(const ProbeLog& log, const std::string& type) {
  std::set<std::string> known;
  for (const ProbeVehicle& vehicle : log.vehicles) {
    if (!vehicle.type.empty() && known.size() < 20) known.insert(in_quotes(vehicle.type));
  }
  return {log.file, 0,
          fmt::format("has no vehicle of the type {}; {}", in_quotes(type),
                      known.empty() ? "it has no column 'type'"
                                    : fmt::format("its types are {}", fmt::join(known, ", ")))};
}

}  // namespace

bool is_of_type(std::string_view own, std::string_view wanted) {
  if (!own.starts_with(wanted)) return false;
  // SUMO marks a vehicle's own copy of its type with an @.
  return own.size() == wanted.size() || own[wanted.size()] == '@' ||
         (std::isdigit(static_cast<unsigned char>(own[wanted.size()])) != 0 &&
          std::isdigit(static_cast<unsigned char>(wanted.back())) == 0);
}

bool ProbeVehicle::is_bus() const {
  const std::string lower = lower_case(type);
  const auto names_a_bus = [](std::string_view word) {
    return word.ends_with("bus") || is_one_of(word, {"buses", "coach", "shuttle", "tram"});
  };
  return std::ranges::any_of(split(lower, " _-.@0123456789"), names_a_bus);
}

void ProbeLog::count_from(double zero_s) {
  for (Fix& fix : fixes) fix.time_s -= zero_s;
  first_s -= zero_s;
  last_s -= zero_s;
}

ProbeLog read_probe_log(const std::filesystem::path& file, const TableOptions& options,
                        const RoadMap& map, const Warn& warn) {
  return naming_file(file, [&] {
    const ProbeSource source{file, options, map, warn};
    LogBuilder builder(source);
    const bool is_several = is_directory(file) || data_files_in(file).size() > 1;
    const ProbeFile found =
        is_several ? read_each_file(source, builder) : read_any_format(source, builder);
    ProbeLog log = builder.finish(found.kind, found.clock);
    log.may_be_own = found.may_be_own;
    settle_plain_seconds(log, options);
    check_probe_log(log, found, map, warn);
    return log;
  });
}

void require_speeds(const ProbeLog& log) {
  if (log.has_speeds || log.kind != ProbeLog::Kind::readings) return;
  throw InputError(
      log.file, 0,
      "has no column 'speed' that holds any, and no positions to work speeds out from; "
      "if it has another name, set probes.columns.speed");
}

void select_fixes(ProbeLog& log, const std::vector<std::string>& types, double every_s) {
  std::vector<bool> is_wanted(log.vehicles.size(), types.empty());
  for (const std::string& type : types) {
    bool is_found = false;
    for (std::size_t v = 0; v < log.vehicles.size() && !type.empty(); ++v) {
      if (!is_of_type(lower_case(log.vehicles[v].type), lower_case(type))) continue;
      is_wanted[v] = true;
      is_found = true;
    }
    if (!is_found) throw no_such_type(log, type);
  }
  constexpr double kRoundingS = 1e-6;
  std::vector<Fix> kept;
  for (const Fix& fix : log.fixes) {
    const bool is_due = kept.empty() || kept.back().agent != fix.agent || fix.starts_trip ||
                        std::abs(fix.time_s - kept.back().time_s) >= every_s - kRoundingS;
    if (is_wanted[fix.agent] && is_due) kept.push_back(fix);
  }
  log.fixes = std::move(kept);
}

}  // namespace roadsense
