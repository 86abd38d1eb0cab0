#include "sim/io/text/input_file.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <roadsense/error.hpp>

#include "core/base/interrupt.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/packed/binary_formats.hpp"
#include "sim/io/packed/workbook.hpp"
#include "sim/io/text/memory_file.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kPieceBytes = 1 << 16;

InputError too_large(const std::filesystem::path& path, std::size_t most_bytes) {
  return {path, 0,
          fmt::format("holds more than the limit of {:g} GiB",
                      static_cast<double>(most_bytes) / input_limit::kGiB)};
}

InputError damaged(const std::filesystem::path& path) {
  return {path, 0, "cannot be read: it is damaged or cut short"};
}

}  // namespace

void check_growth(const std::filesystem::path& path, std::size_t packed_bytes, std::size_t bytes) {
  if (bytes > input_limit::kStreamedBytes) throw too_large(path, input_limit::kStreamedBytes);
  if (bytes <= input_limit::kHarmlessBytes || bytes / input_limit::kGrowth <= packed_bytes) return;
  throw InputError(path, 0,
                   fmt::format("unpacks to more than the limit of {} times its size, as no "
                               "real network or workbook does",
                               input_limit::kGrowth));
}

/// Parallel packers write several streams, end to end.
class InputFile::Bzip2 {
 public:
  Bzip2(InputFile& file, std::string_view start) : file_(file), packed_(start) {
    stream_.next_in = packed_.data();
    stream_.avail_in = packed_.size();
  }
  ~Bzip2() { BZ2_bzDecompressEnd(&stream_); }
  Bzip2(const Bzip2&) = delete;
  Bzip2& operator=(const Bzip2&) = delete;

  std::size_t unpack(std::string& buffer) {
    stream_.next_out = buffer.data();
    stream_.avail_out = buffer.size();
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0) {
        stream_.avail_in = file_.read_bytes(packed_);
        stream_.next_in = packed_.data();
      }
      const bool has_input = stream_.avail_in > 0;
      if (stream_.state == nullptr && !has_input) break;
      if (stream_.state == nullptr) BZ2_bzDecompressInit(&stream_, 0, 0);
      const int status = BZ2_bzDecompress(&stream_);
      if (status == BZ_STREAM_END) {
        BZ2_bzDecompressEnd(&stream_);
      } else if (status != BZ_OK || (!has_input && stream_.avail_out > 0)) {
        throw damaged(file_.path_);
      }
    }
    return buffer.size() - stream_.avail_out;
  }

 private:
  InputFile& file_;
  std::string packed_;
  bz_stream stream_{};
};

InputFile::InputFile(std::filesystem::path path, std::size_t most_bytes, Growth growth)
    : path_(std::move(path)),
      in_memory_(MemoryFile::bytes_at(path_)),
      file_(nullptr, &gzclose),
      growth_(growth),
      most_bytes_(most_bytes) {
  if (!in_memory_ && is_in_workbook(path_))
    in_memory_ = std::make_shared<const std::string>(sheet_as_csv(path_));
  if (!in_memory_ && is_zipped(path_)) zipped_ = std::make_unique<ZipMember>(path_);
  if (in_memory_ || zipped_) return;
  file_.reset(gzopen(path_.c_str(), "rb"));
  if (!file_) throw InputError(path_, 0, "cannot open: " + std::generic_category().message(errno));
  if (is_directory(path_)) throw InputError(path_, 0, "is a folder, not a file");
  if (is_regular_file(path_) && file_size(path_) > most_bytes_) throw too_large(path_, most_bytes_);
}

InputFile::~InputFile() = default;

std::size_t InputFile::read_bytes(std::string& buffer) {
  buffer.resize(kPieceBytes);
  if (zipped_) {
    if (const std::optional<std::size_t> count = zipped_->read(buffer)) return *count;
    throw damaged(path_);
  }
  const int count = gzread(file_.get(), buffer.data(), kPieceBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status != Z_OK) throw damaged(path_);
  return count;
}

std::string_view InputFile::read() {
  stop_if_interrupted();
  if (in_memory_) {
    const std::string_view piece = std::string_view(*in_memory_).substr(bytes_read_, kPieceBytes);
    bytes_read_ += piece.size();
    return piece;
  }
  std::size_t count = bzip2_ ? bzip2_->unpack(buffer_) : read_bytes(buffer_);
  if (bytes_read_ == 0 && !bzip2_ && buffer_.starts_with("BZh") &&
      buffer_.compare(4, 4, "1AY&") == 0) {
    bzip2_ = std::make_unique<Bzip2>(*this, std::string_view(buffer_.data(), count));
    count = bzip2_->unpack(buffer_);
  }

  std::string_view piece(buffer_.data(), count);
  if (bytes_read_ == 0) refuse_binary_format(path_, piece);
  if (bytes_read_ == 0 && piece.starts_with("\xEF\xBB\xBF")) piece.remove_prefix(3);
  bytes_read_ += count;
  if (bytes_read_ > most_bytes_) throw too_large(path_, most_bytes_);
  // A pipe has no offset, and is then not held to it.
  if (growth_ == Growth::limited)
    check_growth(path_, zipped_ ? zipped_->packed_bytes() : gzoffset(file_.get()), bytes_read_);
  return piece;
}

std::string read_whole_file(const std::filesystem::path& path) {
  InputFile file(path, input_limit::kWholeBytes, Growth::limited);
  std::string text;
  for (auto piece = file.read(); !piece.empty(); piece = file.read()) text += piece;
  return text;
}

}  // namespace roadsense
