#include "common/text/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

struct Character {
  std::string_view bytes;
  const utf8proc_property_t* properties;  ///< Null for a byte that is not UTF-8.
};

/// The text must not be empty.
Character take_character(std::string_view& text) {
  utf8proc_int32_t code_point = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code_point);
  const Character character{text.substr(0, size > 0 ? size : 1),
                            size > 0 ? utf8proc_get_property(code_point) : nullptr};
  text.remove_prefix(character.bytes.size());
  return character;
}

}  // namespace

bool is_plain_text(std::string_view text) {
  constexpr std::array controls_and_breaks{UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_ZL, UTF8PROC_CATEGORY_ZP};
  constexpr std::array direction_changes{UTF8PROC_BIDI_CLASS_LRE, UTF8PROC_BIDI_CLASS_RLE, UTF8PROC_BIDI_CLASS_LRO,
                                         UTF8PROC_BIDI_CLASS_RLO, UTF8PROC_BIDI_CLASS_PDF, UTF8PROC_BIDI_CLASS_LRI,
                                         UTF8PROC_BIDI_CLASS_RLI, UTF8PROC_BIDI_CLASS_FSI, UTF8PROC_BIDI_CLASS_PDI};
  while (!text.empty()) {
    const utf8proc_property_t* properties = take_character(text).properties;
    if (properties == nullptr || std::ranges::count(controls_and_breaks, properties->category) > 0 ||
        std::ranges::count(direction_changes, properties->bidi_class) > 0)
      return false;
  }
  return true;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const utf8proc_property_t* properties = take_character(text).properties;
    width += properties != nullptr ? properties->charwidth : 1;
  }
  return width;
}

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const auto [bytes, properties] = take_character(text);
    if (properties != nullptr && properties->category == UTF8PROC_CATEGORY_CC && kept.find(bytes) == kept.npos)
      shown.append(bytes.size(), '?');
    else
      shown += bytes;
  }
  return shown;
}

}  // namespace seedjudge
