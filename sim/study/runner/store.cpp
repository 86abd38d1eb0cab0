#include "sim/study/runner/store.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/base/interrupt.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/text/memory_file.hpp"
#include "sim/io/text/text.hpp"
#include "sim/scenario/input_files.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/runner/build_id.hpp"

namespace roadsense {
namespace fs = std::filesystem;
namespace {

constexpr int kFormatVersion = 2;
constexpr const char* kRunsFolder = "runs";

/// CRC-64/XZ: it has to notice a change, not withstand a forgery.
using Checksum = boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true>;

void add(Checksum& checksum, std::istream&& in) {
  std::vector<char> chunk(1 << 16);
  while (in.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    stop_if_interrupted();
    checksum.process_bytes(chunk.data(), in.gcount());
  }
}

std::string hex(const Checksum& checksum) { return fmt::format("{:016x}", checksum.checksum()); }

std::string text_of(const fs::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

void write_whole(const StagedFolder& output, const fs::path& place, const std::string& text) {
  write_file(output / place.filename(), text);
  output.save_now(place.filename(), place);
}

/// A run's file is SCENARIO-CODE-SEED.json, and in format 1 may have no CODE.
bool is_run_name(std::string_view name) {
  constexpr std::size_t kFingerprintDigits = 16;
  return name.ends_with(".json") && name.find('-') == kFingerprintDigits &&
         name.find_first_not_of("0123456789abcdef-") == name.rfind('.');
}

fs::path unused_archive(const fs::path& folder) {
  for (int number = 1;; ++number) {
    fs::path place = fs::path("earlier") / std::to_string(number);
    if (!fs::exists(folder / place)) return place;
  }
}

}  // namespace

RunStore::RunStore(std::string command, const StagedFolder& output, const Plan& plan,
                   const Registry& registry)
    : command_(std::move(command)),
      output_(output),
      folder_(output.destination()),
      plan_(plan),
      base_fingerprint_(fingerprint(plan.base, registry)),
      base_own_code_(own_code_id(plan.base, registry)) {
  for (std::size_t run = 0; run < plan.runs(); run += plan.seeds) {
    const Scenario scenario = plan.scenario(run);
    keys_.push_back(
        {fingerprint(scenario, registry), library_build_id() + own_code_id(scenario, registry)});
  }
  if (fs::exists(folder_ / kManifestName)) read_manifest();
}

/// Files count by their content and not by their place, so a study can move to another machine.
std::string RunStore::fingerprint(Scenario scenario, const Registry& registry) {
  for (fs::path* file : data_files(scenario)) {
    std::string name = file->string();
    if (file == &scenario.traffic.sumo) {
      // Its arguments may name further files.
      name += '\n';
      for (const std::string& word : scenario.traffic.sumo_args) name += word + '\n';
    }
    std::string& known = data_fingerprints_[name];
    if (known.empty()) {
      Checksum checksum;
      for (const fs::path& part : files_behind(file, scenario)) {
        if (const auto bytes = MemoryFile::bytes_at(part)) {
          checksum.process_bytes(bytes->data(), bytes->size());
        } else {
          add(checksum, std::ifstream(part, std::ios::binary));
        }
      }
      known = hex(checksum);
    }
    *file = fs::path("/") / known;
  }
  scenario.name.clear();
  scenario.compare = {};
  Checksum checksum;
  add(checksum, std::istringstream(scenario_yaml(scenario, "/", registry)));
  return hex(checksum);
}

void RunStore::read_manifest() {
  const auto refusal = [&](const std::string& cause) {
    return InputError(folder_, 0, cause + "; choose another folder for --out, or delete this one");
  };
  try {
    const auto earlier = nlohmann::json::parse(text_of(folder_ / kManifestName));
    const std::string version = earlier.at("program");
    if (earlier.at("format_version").get<int>() > kFormatVersion) {
      throw refusal("holds a study of a later release of roadsense, " + version);
    }
    // Other code has other defaults, so its fingerprint of the scenario says nothing.
    const std::string own_code = earlier.value("own_code", "");
    if (earlier.value("build", "") != library_build_id() ||
        (!own_code.empty() && !base_own_code_.empty() && own_code != base_own_code_)) {
      other_version_ = version;
      return;
    }
    for (const auto& item : earlier.at("data").items()) {
      const std::string then = item.value();
      if (data_fingerprints_.try_emplace(item.key(), then).first->second != then) {
        throw refusal(fmt::format("holds runs from before {} changed", item.key()));
      }
    }
    if (earlier.at("scenario") != base_fingerprint_) {
      throw refusal("holds runs of a different scenario");
    }
    warnings = earlier.at("warnings");
  } catch (const nlohmann::json::exception&) {
    throw refusal(fmt::format("its {} is not that of a study", kManifestName));
  }
}

std::vector<fs::path> RunStore::outdated_runs() const {
  std::map<std::string, std::string> code_of;
  for (const RunKey& key : keys_) code_of[key.scenario] = key.code;
  std::vector<fs::path> files;
  std::error_code no_runs;
  for (const fs::path& file : fs::directory_iterator(folder_ / kRunsFolder, no_runs)) {
    const std::string name = file.filename();
    if (!is_run_name(name)) continue;
    const std::vector<std::string_view> parts = split(name, "-");
    const auto planned = code_of.find(std::string(parts[0]));
    if (!parts[1].starts_with(library_build_id()) ||
        (planned != code_of.end() && planned->second != parts[1])) {
      files.push_back(file);
    }
  }
  return files;
}

std::optional<std::string> RunStore::set_aside_outdated() {
  const std::vector<fs::path> outdated = outdated_runs();
  if (outdated.empty() && !other_version_) return std::nullopt;
  const fs::path copy = output_ / "earlier";
  fs::create_directory(copy);
  std::vector<std::string> names = output_.earlier();
  names.emplace_back(kRunsFolder);
  for (const std::string& name : names) {
    if (fs::exists(folder_ / name)) fs::copy(folder_ / name, copy / name);
  }
  const fs::path place = unused_archive(folder_);
  output_.save_now(copy.filename(), place);
  save_manifest();
  for (const fs::path& file : outdated) fs::remove(file);
  return fmt::format(
      "{} came from {}, and cannot be ranked with new ones. The earlier study is kept whole in {}",
      counted(outdated.size(), "saved run"),
      other_version_ ? fmt::format("another build (roadsense {})", *other_version_)
                     : "an earlier state of your own code",
      (folder_ / place).string());
}

std::string RunStore::manifest(const std::vector<std::string>& files) const {
  const nlohmann::ordered_json json{{"format_version", kFormatVersion},
                                    {"program", ROADSENSE_VERSION},
                                    {"build", library_build_id()},
                                    {"own_code", base_own_code_},
                                    {"scenario", base_fingerprint_},
                                    {"data", data_fingerprints_},
                                    {"warnings", warnings},
                                    {"command", command_},
                                    {"files", files}};
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

fs::path RunStore::file_of(std::size_t run) const {
  const RunKey& key = keys_[run / plan_.seeds];
  return fs::path(kRunsFolder) / fmt::format("{}-{}-{}.json", key.scenario, key.code,
                                             plan_.base.seed + plan_.place(run).seed);
}

std::optional<RunRecord> RunStore::load(std::size_t run) const {
  return parse_record(text_of(folder_ / file_of(run)));
}

void RunStore::save_manifest() {
  if (std::exchange(manifest_saved_, true)) return;
  const std::vector<std::string>& earlier = output_.earlier();
  write_whole(output_, kManifestName,
              manifest(earlier.empty() ? std::vector<std::string>{kManifestName} : earlier));
}

void RunStore::save(std::size_t run, const std::string& record_json) {
  save_manifest();
  write_whole(output_, file_of(run), record_json);
}

}  // namespace roadsense
