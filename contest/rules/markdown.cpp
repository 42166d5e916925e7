#include "contest/rules/markdown.hpp"

#include <cmark-gfm-core-extensions.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace seedjudge::contest {
namespace {

/// It stands before each block that the parser gets.
struct alignas(std::max_align_t) BlockHeader {
  std::size_t bytes;
};

std::mutex parser_mutex;
/// The rest of the present tree's memory, all zero. Nothing is given back singly, so an exception that passes through
/// the parser leaks nothing.
std::span<BlockHeader> unused_memory;

std::size_t headers_in_memory_for(std::string_view text) {
  constexpr std::size_t bytes_per_letter = 512;
  constexpr std::size_t least_bytes = 1 << 20;
  return (least_bytes + bytes_per_letter * text.size()) / sizeof(BlockHeader);
}

void* take_block(std::size_t count, std::size_t size) {
  const std::size_t headers = 2 + count * size / sizeof(BlockHeader);
  if (headers > unused_memory.size()) throw MarkdownTree::TooLarge{};
  BlockHeader* header = unused_memory.data();
  header->bytes = count * size;
  unused_memory = unused_memory.subspan(headers);
  return header + 1;
}

void* resize_block(void* old, std::size_t bytes) {
  void* block = take_block(1, bytes);
  if (old != nullptr) std::memcpy(block, old, std::min(bytes, (static_cast<BlockHeader*>(old) - 1)->bytes));
  return block;
}

cmark_mem limited_memory{take_block, resize_block, [](void*) {}};

}  // namespace

MarkdownTree::MarkdownTree(std::string_view text)
    : turn_{parser_mutex}, memory_{std::calloc(headers_in_memory_for(text), sizeof(BlockHeader)), std::free} {
  if (!memory_) throw std::bad_alloc{};
  unused_memory = {static_cast<BlockHeader*>(memory_.get()), headers_in_memory_for(text)};
  cmark_gfm_core_extensions_ensure_registered();
  // A single tilde is more often "about" than a strike.
  cmark_parser* parser =
      cmark_parser_new_with_mem(CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE, &limited_memory);
  for (const char* extension : {"table", "strikethrough", "autolink"})
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(extension));
  cmark_parser_feed(parser, text.data(), text.size());
  root_ = cmark_parser_finish(parser);
}

}  // namespace seedjudge::contest
