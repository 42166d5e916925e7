#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace seedjudge::cli {

struct Option {
  std::string name;
  std::string value_name;  ///< Empty for a flag.
  std::string help;
  char letter = 0;  ///< The short form, if there is one.
  bool repeatable = false;

  /// Such as "-o, --output FILE".
  [[nodiscard]] std::string synopsis() const;
};

/// A command line, taken apart.
class Arguments {
 public:
  /// Throws InputError, with a suggestion for a mistyped option.
  Arguments(const std::vector<std::string>& words, std::span<const Option> options);

  [[nodiscard]] bool has(const std::string& option) const { return values_.contains(option); }
  [[nodiscard]] std::optional<std::string> value(const std::string& option) const;
  [[nodiscard]] std::vector<std::string> values(const std::string& option) const;
  /// The words that belong to no option.
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  /// Throws InputError if there are any.
  void refuse_operands() const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
  std::vector<std::string> operands_;
};

}  // namespace seedjudge::cli
