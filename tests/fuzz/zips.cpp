// A zip, whose files form feeds part in the input, each with its name on its first line.
// Sources: sim/io/packed/*.cpp sim/io/text/input_file.cpp sim/io/table/csv_reader.cpp
#include <zip.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "sim/io/packed/archive.hpp"
#include "sim/io/table/csv_reader.hpp"
#include "sim/io/text/text.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  const std::filesystem::path path = "input.zip";
  std::filesystem::remove(path);
  zip* const archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const std::string_view file : split(fuzz::as_text(data, size), "\f")) {
    const std::string name(file.substr(0, file.find('\n')));
    zip_source* const source =
        zip_source_buffer(archive, file.data() + name.size(), file.size() - name.size(), 0);
    if (zip_file_add(archive, name.c_str(), source, 0) < 0) zip_source_free(source);
  }
  if (zip_close(archive) != 0) zip_discard(archive);

  const auto read = [&](const std::filesystem::path& file) {
    // No name leads out of the zip.
    fuzz::expect(file_on_disk(file) == path || !exists(path));
    fuzz::allow_refusal([&] {
      for (CsvReader reader(file); reader.next();) {
      }
    });
  };
  fuzz::allow_refusal([&] {
    read(path);
    read(path / "b");
    for_each_data_file(path, read);
  });
  return 0;
}
