#pragma once

#include <array>
#include <string_view>

// How a scenario spells each enumeration, in the order of its values.
namespace roadsense::spelling {

template <std::size_t N>
using Names = std::array<std::string_view, N>;

inline constexpr Names<8> kRoadClasses{"motorway", "trunk",       "primary", "secondary",
                                       "tertiary", "residential", "service", "unknown"};
inline constexpr Names<3> kDateOrders{"auto", "day-first", "month-first"};
inline constexpr Names<2> kMotions{"hop", "drive"};
inline constexpr Names<4> kKernels{"relational", "euclidean", "graph-matern", "history"};
inline constexpr Names<2> kPrecisions{"double", "single"};

/// The words for an infinite memory and an infinite range.
inline constexpr std::string_view kForever = "forever";
inline constexpr std::string_view kUnlimited = "unlimited";

}  // namespace roadsense::spelling
