#pragma once

#include <gtest/gtest.h>

#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"

// Tests know an error by its code and by the facts that its message names, never by its sentences.
namespace seedjudge::test {

/// An error that a test expects.
struct Cause {
  ErrorCode code;
  std::vector<std::string> facts;  ///< Such as the file, the line, the value and the limit, in the message's order.
};

template <class... Facts>
Cause because(ErrorCode code, const Facts&... facts) {
  return {code, {std::string{facts}...}};
}

/// An error that a test got.
struct Thrown {
  std::string code;
  std::string message;
};

/// The error of that `Kind` which `action` throws.
template <class Kind, class Action>
Thrown error_of(Action action) {
  try {
    action();
  } catch (const Kind& error) {
    return {std::string{code_name(error.code)}, error.what()};
  }
  return {"", "(nothing was thrown)"};
}

/// Where `fact` next stands in `text` without being part of a longer word or number.
inline std::size_t find_whole(std::string_view text, std::string_view fact, std::size_t from) {
  const auto joins = [&](std::size_t at) {
    return at > 0 && at < text.size() && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0 &&
           std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::size_t at = text.find(fact, from);
  while (at != text.npos && (joins(at) || joins(at + fact.size()))) at = text.find(fact, at + 1);
  return at;
}

inline testing::AssertionResult matches(const Thrown& error, const Cause& cause) {
  if (error.code != code_name(cause.code))
    return testing::AssertionFailure() << "the code is '" << error.code << "', not '" << code_name(cause.code)
                                       << "': " << error.message;
  std::size_t at = 0;
  for (const std::string& fact : cause.facts) {
    at = find_whole(error.message, fact, at);
    if (at == std::string::npos) return testing::AssertionFailure() << error.message << "\nlacks " << fact;
    at += fact.size();
  }
  return testing::AssertionSuccess();
}

}  // namespace seedjudge::test
