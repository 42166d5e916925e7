#pragma once

#include <atomic>

#include "challenges/census/instance.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge::census {

/// Stops a solver before its list of witnesses fills the memory. Any thread may add to it.
class ListingLimit {
 public:
  void add(std::uint64_t witnesses) {
    if ((listed_ += witnesses) > max_listed) refuse();
  }

  [[noreturn]] static void refuse() {
    throw InputError{ErrorCode::limit_exceeded,
                     concat("the solution would be past the limit of ", max_listed,
                            " witnesses; a sweep with witnesses=first counts graphs without listing them")};
  }

 private:
  std::atomic<std::uint64_t> listed_ = 0;
};

}  // namespace seedjudge::census
