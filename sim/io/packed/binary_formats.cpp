#include "sim/io/packed/binary_formats.hpp"

#include <fmt/format.h>

#include <array>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

using namespace std::string_view_literals;

struct BinaryFormat {
  std::string_view magic;
  std::string_view name;
  /// The Python that reads the file, which stands for `{}`. An archive has none.
  std::string_view reading;
};

constexpr BinaryFormat kPickle{
    "", "a pickle, which can run code, so open it only if you trust its source",
    "pandas.read_pickle({})"};
constexpr auto kBinaryFormats = std::to_array<BinaryFormat>({
    {"PAR1\x15", "a Parquet file", "pandas.read_parquet({})"},
    {"\x89HDF", "an HDF5 file", "pandas.read_hdf({})"},
    {"ARROW1\0"sv, "an Arrow or Feather file", "pandas.read_feather({})"},
    {"\x93NUMPY", "a NumPy array", "pandas.DataFrame(numpy.load({}))"},
    {"\xD0\xCF\x11\xE0", "an old Excel workbook (xls)", "pandas.read_excel({})"},
    {"7z\xBC\xAF", "a 7z archive"},
    {"Rar!\x1A", "a RAR archive"},
    {"\xFD\x37zXZ", "packed with xz"},
    {"\x28\xB5\x2F\xFD", "packed with Zstandard"},
    {"\x1F\x8B", "a gzip file within a packed one"},
    {"PK\3\4", "a zip or a workbook within a packed file"},
});

InputError refusal_of(const std::filesystem::path& file, const BinaryFormat& format) {
  if (format.reading.empty()) return {file, 0, fmt::format("is {}; unpack it", format.name)};
  const std::string quoted = fmt::format("{:?}", file.filename().string());
  return {file, 0,
          fmt::format("is {}; in Python, read it with frame = {}, and pass that in, as in "
                      "roadsense.predict(scenario, frame) or roadsense.Traffic(frame, "
                      "frame.columns, times=frame.index), or save it with frame.to_csv()",
                      format.name, fmt::format(fmt::runtime(format.reading), quoted))};
}

}  // namespace

void refuse_binary_format(const std::filesystem::path& file, std::string_view start) {
  for (const BinaryFormat& format : kBinaryFormats) {
    if (start.starts_with(format.magic)) throw refusal_of(file, format);
  }
  // The oldest kinds of pickle have no mark, and a Parquet file need not start with a page.
  if (start.starts_with("PAR1") && start.find('\0') < start.size())
    throw refusal_of(file, kBinaryFormats.front());
  if ((start.size() > 1 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5) ||
      is_one_of(lower_case(file.extension().string()), {".pkl", ".pickle"}))
    throw refusal_of(file, kPickle);
  constexpr std::size_t kPlaceOfTarMark = 257;
  if (start.find("ustar") == kPlaceOfTarMark && start.find('\0') < kPlaceOfTarMark)
    throw refusal_of(file, {"", "a tar archive"});
}

InputError numpy_archive_refusal(const std::filesystem::path& file) {
  return refusal_of(
      file, {"", "an npz file of NumPy arrays", "pandas.DataFrame(numpy.load({})[\"NAME\"])"});
}

}  // namespace roadsense
