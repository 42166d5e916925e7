#pragma once

#include "challenges/any_challenge.hpp"
#include "challenges/arrays.hpp"

namespace seedjudge::resident {

/// The views of a challenge that has none of its own. The array "instance" holds the bytes of the instance's file, and
/// the array "solution" those of a solution's.
class FileViews final : public ArrayViews {
 public:
  explicit FileViews(const AnyChallenge& challenge) : challenge_{challenge} {}

  [[nodiscard]] InstanceView view(const AnyInstance& instance) const override;
  [[nodiscard]] AnySolution to_solution(const AnyInstance& instance, const Arrays& answer) const override;
  [[nodiscard]] AnyInstance to_instance(const Arrays& data) const override;
  [[nodiscard]] Arrays to_answer(const AnyInstance& instance, const AnySolution& solution) const override;

  /// Whether `to_instance` gives this instance back. A challenge need not be able to read its own files alone.
  [[nodiscard]] bool preserves(const AnyInstance& instance) const;

 private:
  const AnyChallenge& challenge_;
};

}  // namespace seedjudge::resident
