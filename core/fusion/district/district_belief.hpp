#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "core/base/memo.hpp"
#include "core/fusion/district/district_support.hpp"
#include "core/fusion/district/shared_models.hpp"
#include "core/regression/belief.hpp"

namespace roadsense::fusion {

/// A district's posterior at the time of its newest entry. Later times only rescale it.
struct DistrictMap {
  double time_s = 0;
  /// For each member, the mean and the variance that the entries explain, less that of surprises.
  std::vector<Estimate> members;
};

/// The maps asked for in this step and the last, by their model and entries. Any number of
/// threads may ask.
class DistrictMaps {
 public:
  /// Null if it is not there. Both results hold until `next_step`.
  const DistrictMap* find(std::uint64_t key);
  const DistrictMap* keep(std::uint64_t key, DistrictMap map);
  void next_step();

 private:
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, DistrictMap> current_;
  std::unordered_map<std::uint64_t, DistrictMap> previous_;
};

/// What follows from what one agent holds at one time: for each district that is asked for, the
/// exact GP on that district's support set.
class DistrictBelief final : public Belief {
 public:
  DistrictBelief(const Districts& districts, DistrictMaps& maps,
                 std::shared_ptr<const HeldData> held, KeyedModel learned, double time_s);
  ~DistrictBelief() override;

  std::vector<Estimate> estimates(Segments segments) const override;
  /// Among one list of segments, it is the covariance of their errors. Between two, which costs far
  /// less, each column's is that of the field with the error of the column's own district.
  std::vector<double> covariance(Segments rows, Segments columns) const override;
  void prepare_whole_map() const override;
  const LearnedModel* learned() const override { return learned_.model.get(); }

  const HeldData& held() const { return *held_; }

 private:
  struct Weights;
  struct Group;

  const DistrictMap& map_of(std::size_t district) const;
  std::shared_ptr<const Weights> weights_of(std::size_t district) const;
  std::vector<Group> groups_of(Segments segments) const;

  const Districts& districts_;
  DistrictMaps& maps_;
  std::shared_ptr<const HeldData> held_;
  KeyedModel learned_;
  const Prior& prior_ = learned_.model->prior();
  double time_s_;
  SupportChooser chooser_;
  /// Of the districts asked for so far, which for most agents of a large city are few.
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::size_t, const DistrictMap*> known_;
  mutable Memo<std::size_t, Weights> weights_;
};

}  // namespace roadsense::fusion
