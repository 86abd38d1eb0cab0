#include "core/model/kernels/embedding.hpp"

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/algebra/dense.hpp"
#include "core/base/parallel.hpp"
#include "core/base/quantile.hpp"
#include "core/model/tuning.hpp"
#include "core/road/bisection.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using LinkLength = std::function<double(const Link&)>;

/// Up to this size, every segment is a landmark.
constexpr std::size_t kSmallNetwork = 300;
constexpr std::size_t kLandmarks = 64;
/// The eigenvectors of more would take minutes.
constexpr std::size_t kMostLandmarks = 2000;

/// Each landmark is the segment farthest from those before it.
std::vector<SegmentIndex> spread_landmarks(const Network& network, std::size_t count) {
  std::vector<SegmentIndex> landmarks;
  std::vector<double> gaps(network.size(), HUGE_VAL);
  while (landmarks.size() < std::min(count, network.size())) {
    const auto next = std::max_element(gaps.begin(), gaps.end()) - gaps.begin();
    landmarks.push_back(next);
    const Point from = network.midpoint(next);
    for (SegmentIndex s = 0; s < network.size(); ++s) {
      const Point to = network.midpoint(s);
      gaps[s] = std::min(gaps[s], std::pow(to.x - from.x, 2) + std::pow(to.y - from.y, 2));
    }
    gaps[next] = -1;
  }
  return landmarks;
}

/// A row a segment and a column a landmark. Where no road leads, the straight line stands in.
MatrixXd squared_paths(const Network& network, const LinkLength& length_of,
                       std::span<const SegmentIndex> landmarks) {
  const WeightedLinks links(network, WeightedLinks::Direction::both, length_of);
  const double crossing_m = typical_spacing_m(network);
  MatrixXd squares(network.size(), landmarks.size());
  parallel_for(landmarks.size(), [&](std::size_t l) {
    GraphSearch search(network.size());
    search.offer(landmarks[l], 0);
    search.dijkstra(links);
    const Point from = network.midpoint(landmarks[l]);
    for (SegmentIndex s = 0; s < network.size(); ++s) {
      double length = search.cost(s);
      if (std::isinf(length))
        length = crossing_m + kModel.kernel.detour * distance(from, network.midpoint(s));
      squares(s, l) = length * length;
    }
  });
  return squares;
}

/// Classical multidimensional scaling of the landmarks; every other segment is placed by its
/// distances to them. Returns a column a segment.
MatrixXd scale_paths(const Network& network, const LinkLength& length_of, Index dimensions,
                     bool exact) {
  const bool all = exact || network.size() <= kSmallNetwork;
  const std::vector<SegmentIndex> landmarks =
      spread_landmarks(network, all ? kMostLandmarks : kLandmarks);
  MatrixXd squares = squared_paths(network, length_of, landmarks);
  MatrixXd gram = squares(landmarks, Eigen::indexing::all);
  const Eigen::RowVectorXd means = gram.colwise().mean();
  gram.rowwise() -= means;
  gram.colwise() -= VectorXd(gram.rowwise().mean());
  const Eigen::SelfAdjointEigenSolver<MatrixXd> eigen(-0.5 * gram);

  const Index last = gram.rows() - 1;
  MatrixXd axes = MatrixXd::Zero(gram.rows(), dimensions);
  for (Index d = 0; d < std::min(dimensions, last); ++d) {
    const double value = eigen.eigenvalues()[last - d];
    // Path lengths are not Euclidean, so some eigenvalues are negative.
    if (value <= 1e-9 * eigen.eigenvalues()[last]) break;
    axes.col(d) = -0.5 / std::sqrt(value) * eigen.eigenvectors().col(last - d);
  }
  squares.rowwise() -= means;
  return product(squares, axes).transpose();
}

/// A column a segment: length, lanes and speed limit over their ranges, and the heading as a point
/// on a circle of diameter 1.
MatrixXd features_of(const Network& network) {
  double limits = 0;
  double limited = 0;
  for (const Segment& segment : network.segments()) {
    limits += segment.speed_limit_kmh.value_or(0);
    limited += segment.speed_limit_kmh ? 1 : 0;
  }
  MatrixXd features(5, network.size());
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const Segment& segment = network.segment(s);
    const double heading = network.heading(s) * std::numbers::pi / 180;
    features.col(s) << segment.length_m, segment.lanes,
        segment.speed_limit_kmh.value_or(limits / std::max(limited, 1.0)), std::cos(heading) / 2,
        std::sin(heading) / 2;
  }
  for (Index f = 0; f < 3; ++f) {
    const double range = features.row(f).maxCoeff() - features.row(f).minCoeff();
    // Lengths that differ only by rounding do not differ.
    features.row(f) *= range > 1e-6 ? 1 / range : 0;
  }
  return features;
}

Embedding from_columns(const MatrixXd& points) {
  return {static_cast<std::size_t>(points.rows()), {points.data(), points.data() + points.size()}};
}

}  // namespace

double typical_spacing_m(const Network& network) {
  std::vector<double> lengths;
  for (const Link& link : network.links()) {
    if (link.length_m > 0) lengths.push_back(link.length_m);
  }
  if (!lengths.empty()) return quantile(lengths, 0.5);
  const auto [low, high] = box_around(network, all_segments(network.size()));
  return std::max(1.0, distance(low, high) / std::sqrt(network.size()));
}

double Embedding::squared_distance(SegmentIndex a, SegmentIndex b) const {
  double sum = 0;
  for (std::size_t d = 0; d < dimensions; ++d) sum += std::pow(of(a)[d] - of(b)[d], 2);
  return sum;
}

Embedding embed_midpoints(const Network& network) {
  Embedding embedding{2};
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    embedding.coordinates.push_back(network.midpoint(s).x);
    embedding.coordinates.push_back(network.midpoint(s).y);
  }
  return embedding;
}

Embedding embed_road_distances(const Network& network, bool exact) {
  return from_columns(scale_paths(network, &Link::length_m, 8, exact));
}

Embedding embed_relations(const Network& network, bool exact) {
  MatrixXd features = features_of(network) * typical_spacing_m(network);
  const auto length_of = [&](const Link& link) {
    const Eigen::Matrix<double, 5, 1> change = features.col(link.from) - features.col(link.to);
    return link.length_m + (change.head<3>().lpNorm<1>() + change.tail<2>().norm());
  };
  // The leading axes of a city are its geography, and cannot tell an avenue from the side street
  // that joins it. The features, as further axes, keep such neighbours apart at any size.
  const MatrixXd places = scale_paths(network, length_of, 5, exact);
  for (Index f = 0; f < features.rows(); ++f) features.row(f) *= kModel.kernel.links_per_range[f];
  MatrixXd points(places.rows() + features.rows(), network.size());
  points << places, features;
  return from_columns(points);
}

}  // namespace roadsense
