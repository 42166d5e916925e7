#pragma once

#include <functional>
#include <thread>

#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// Reads the rules again whenever the contest file, a file that it names or a board's round has changed.
class RulesWatcher {
 public:
  /// `adopt` gets the new rules, on the watcher's own thread. If they cannot be read or it throws, `refuse` gets the
  /// cause.
  RulesWatcher(Store& store, const ContestRules& present, std::function<void(const ContestRules&)> adopt,
               std::function<void(const std::string&)> refuse);

 private:
  void watch(std::string adopted, const std::stop_token& stop);
  [[nodiscard]] std::string stamp() const;
  /// Returns whether the rules were adopted.
  bool reload();

  Store& store_;
  std::function<void(const ContestRules&)> adopt_;
  std::function<void(const std::string&)> refuse_;
  std::vector<std::filesystem::path> files_;
  std::jthread thread_;
};

}  // namespace seedjudge::contest
