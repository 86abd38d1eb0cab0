#pragma once

#include <cstddef>

// Well above real use. They stop a wrong or damaged file before it exhausts the memory.
namespace roadsense::input_limit {

constexpr std::size_t kGiB = std::size_t{1} << 30;

/// After decompression, for a file that is streamed and for one that is held whole.
constexpr std::size_t kStreamedBytes = 64 * kGiB;
constexpr std::size_t kWholeBytes = 2 * kGiB;
/// A network is refused once it has grown past this size and to this many times its packed size.
/// Real ones grow 5 to 30 times.
constexpr std::size_t kHarmlessBytes = kGiB / 128;
constexpr std::size_t kGrowth = 200;
/// Of one row of a table, one XML element or one feature.
constexpr std::size_t kRecordBytes = kGiB / 16;
constexpr std::size_t kCellsInRow = 4'000'000;
constexpr std::size_t kNesting = 64;

constexpr std::size_t kSegments = 5'000'000;
constexpr std::size_t kLinks = 50'000'000;
constexpr std::ptrdiff_t kRoadsAtJunction = 1000;
/// The positions of one feature, or the nodes or members of one way or relation; and its tags.
constexpr std::size_t kPartsOfOneRoad = 1'000'000;
constexpr std::size_t kTagsOfOneRoad = 10'000;
/// Of all the roads in a file.
constexpr std::size_t kVertices = 200'000'000;
constexpr std::size_t kOsmNodes = 400'000'000;
/// Times by segments, in a table of speeds.
constexpr std::size_t kSpeeds = 2'000'000'000;
constexpr std::size_t kTimes = 100'000'000;
/// In a table of demand, and in an hour of a run.
constexpr std::size_t kTrips = 20'000'000;
constexpr std::size_t kProbeRecords = 100'000'000;

/// Of a coordinate or a length.
constexpr double kMetres = 1e9;
constexpr double kSeconds = 1e10;
constexpr double kSpeedKmh = 1000;

}  // namespace roadsense::input_limit
