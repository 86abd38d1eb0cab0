#include "tests/support/paths.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

namespace roadsense::test {
namespace {

bool any_skipped = false;

}  // namespace

std::filesystem::path source_dir() { return SOURCE_DIR; }
std::filesystem::path build_dir() { return BUILD_DIR; }

std::optional<std::filesystem::path> real_data(const std::string& relative) {
  const char* given = std::getenv("ROADSENSE_TEST_DATA");
  const auto file = (given != nullptr ? given : source_dir() / "../shared/data") / relative;
  if (std::filesystem::exists(file)) return std::filesystem::canonical(file);
  skip("no " + file.string());
  return std::nullopt;
}

void skip(const std::string& reason) {
  std::cerr << "skipped: " << reason << '\n';
  any_skipped = true;
}

bool skipped() { return any_skipped; }

std::string read_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "roadsense-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, const std::string& text) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

}  // namespace roadsense::test
