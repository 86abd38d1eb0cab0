#include "sim/io/text/bad_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/io/text/text.hpp"

namespace roadsense {

void BadRows::note(const BadRow& fault) {
  // No need to read on to the end of a large file that is bad throughout.
  constexpr std::size_t kPlainlyMany = 10'000;
  if (!first_) first_ = fault;
  if (++bad_ >= kPlainlyMany && 2 * bad_ > attempts_) {
    throw first_->as_refusal(fmt::format("; {} of the first {} are bad, too many to leave out",
                                         bad_, counted(attempts_, noun_)));
  }
}

void BadRows::report(const Warn& warn) const {
  if (!first_) return;
  const std::string share = fmt::format("{} of {}", bad_, counted(attempts_, noun_));
  // One in twenty, or in a small table about one in five, up to three.
  if (bad_ > std::max(attempts_ / 20, std::min<std::size_t>(3, (attempts_ + 2) / 5)))
    throw first_->as_refusal(bad_ == 1 ? "" : "; " + share + " are bad, too many to leave out");
  warn(fmt::format("{}; left out {} as bad{}", first_->what(), share,
                   bad_ == 1 ? "" : ", of which this is the first"));
}

}  // namespace roadsense
