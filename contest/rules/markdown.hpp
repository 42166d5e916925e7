#pragma once

#include <cmark-gfm.h>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <string_view>

namespace seedjudge::contest {

/// The parsed form of a Markdown text. The parser has global state, so each waits until the one before is gone.
///
/// Short table rows and reference links can make a few kilobytes take gigabytes, so the parser gets memory in
/// proportion to the text. Past that, the constructor and the functions that read a node throw `TooLarge`.
class MarkdownTree {
 public:
  struct TooLarge : std::exception {};

  explicit MarkdownTree(std::string_view text);

  [[nodiscard]] cmark_node* root() const { return root_; }

 private:
  std::lock_guard<std::mutex> turn_;
  std::unique_ptr<void, decltype(&std::free)> memory_;
  cmark_node* root_ = nullptr;
};

}  // namespace seedjudge::contest
