#include "sim/study/runner/build_id.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <set>
#include <stdexcept>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/interrupt.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/design/plan.hpp"

namespace roadsense {
namespace fs = std::filesystem;
namespace {

std::uint32_t extended(std::uint32_t checksum, std::string_view bytes) {
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// It depends neither on where the files lie nor on their order.
std::uint32_t checksum_of(const std::set<fs::path>& files) {
  std::uint32_t sum = 0;
  std::vector<char> chunk(std::size_t{1} << 16U);
  for (const fs::path& file : files) {
    std::ifstream in(file, std::ios::binary);
    if (!in) throw std::runtime_error("cannot read the program's own file " + file.string());
    std::uint32_t checksum = 0;
    while (in.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
      checksum = extended(checksum, {chunk.data(), static_cast<std::size_t>(in.gcount())});
    }
    sum += checksum;
  }
  return sum;
}

template <typename Function>
fs::path library_of(Function* function) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(function), &library);
  const fs::path file = library.dli_fname;
  // A library's copy for newer processors belongs to the same build.
  const fs::path above = file.parent_path().parent_path();
  return above.filename() == "glibc-hwcaps" ? above.parent_path() / file.filename() : file;
}

/// The loaded libraries that did not come with the system: a policy's code may be in any of them.
std::set<fs::path> users_libraries() {
  std::set<fs::path> files;
  const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
    const std::string_view name = library->dlpi_name;
    if (!name.starts_with("/lib") && !name.starts_with("/usr/lib") && name.find('/') != name.npos) {
      static_cast<std::set<fs::path>*>(found)->emplace(name);
    }
    return 0;
  };
  dl_iterate_phdr(note, &files);
  std::erase_if(files, [](const fs::path& file) { return !fs::exists(file); });
  return files;
}

/// One for each piece of the user's code that the scenario runs.
std::vector<std::string> own_revisions(const Scenario& scenario, const Registry& registry) {
  const Registry built_in;
  std::vector<std::string> revisions;
  for (const std::string& name : policy_names(scenario)) {
    if (built_in.find(name) == nullptr) revisions.push_back(registry.find(name)->revision);
  }
  for (const Registry::FusionEntry& entry : registry.fusion_entries()) {
    if (entry.make && entry.name == scenario.fusion.name) revisions.push_back(entry.revision);
  }
  if (scenario.model.kernel == KernelKind::registered) {
    revisions.push_back(scenario.model.registered_kernel.revision);
  }
  for (const Registry::MetricEntry& entry : registry.metric_entries()) {
    revisions.push_back(entry.revision.empty() ? "" : entry.name + ' ' + entry.revision);
  }
  return revisions;
}

}  // namespace

const std::string& library_build_id() {
  static const std::string id =
      fmt::format("{:08x}", checksum_of({library_of(stop_if_interrupted),
                                         library_of(parse_scenario), library_of(own_revisions)}));
  return id;
}

std::string own_code_id(const Scenario& scenario, const Registry& registry) {
  const std::vector<std::string> revisions = own_revisions(scenario, registry);
  if (revisions.empty()) return "";
  static const std::uint32_t program = checksum_of({"/proc/self/exe"});
  std::uint32_t checksum = program;
  for (const std::string& revision : revisions) {
    // Code that states a revision may run in an interpreter, whose libraries come and go.
    if (revision.empty()) {
      static const std::uint32_t libraries = checksum_of(users_libraries());
      checksum += libraries;
    }
    checksum = extended(checksum, revision + '\n');
  }
  return fmt::format("{:08x}", checksum);
}

}  // namespace roadsense
