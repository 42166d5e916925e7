#include "common/text.hpp"

#include <algorithm>
#include <array>

#include "common/text/format.hpp"

namespace seedjudge {
namespace {

constexpr std::size_t longest_quote = 40;

/// These names look alike but mean different things, so one is never suggested for the other. For example, METIS's
/// ufactor is in thousandths.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> false_friends{{{"ufactor", "ubfactor"},
                                                                                      {"nonce", "nonces"},
                                                                                      {"seed", "seeds"},
                                                                                      {"shard", "shards"},
                                                                                      {"port", "part"},
                                                                                      {"track", "trace"}}};

/// Removes the differences that people often mistype: letter case, hyphens and underscores.
std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name);
  std::erase_if(bare, [](char letter) { return letter == '-' || letter == '_'; });
  return bare;
}

/// Whether `typed` is a prefix of `meant`, or differs from it by one letter dropped, added, changed or swapped with the
/// next. A different first letter (gpu and cpu), a different digit (f16 and f32) or two differences (min and max) make
/// it another word.
bool is_slip_for(std::string_view typed, std::string_view meant) {
  if (typed == meant) return true;
  if (typed.size() < 3 || !meant.starts_with(typed[0])) return false;
  for (const auto& [one, other] : false_friends)
    if ((typed == one && meant == other) || (typed == other && meant == one)) return false;
  const std::size_t same = std::ranges::mismatch(typed, meant).in1 - typed.begin();
  typed.remove_prefix(same);
  meant.remove_prefix(same);
  if (typed.find_first_of("0123456789") == 0) return false;
  if (typed.empty() || typed.substr(1) == meant) return true;
  if (meant.empty()) return false;
  if (typed == meant.substr(1) || typed.substr(1) == meant.substr(1)) return true;
  return typed.size() > 1 && formatted("{}{}{}", typed[1], typed[0], typed.substr(2)) == meant;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string quote(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text.substr(0, longest_quote)) {
    const auto byte = static_cast<unsigned char>(letter);
    quoted += byte >= ' ' && byte <= '~' ? std::string{letter} : formatted("\\x{:02x}", byte);
  }
  return quoted + (text.size() > longest_quote ? "...'" : "'");
}

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string> known) {
  std::string message = formatted("unknown {} {}", what, quote(name));
  if (known.empty()) return message + "; there are none to choose from";

  const auto is_meant = [typed = bare_name(name)](const std::string& one) {
    return is_slip_for(typed, bare_name(one));
  };
  message += std::ranges::count_if(known, is_meant) == 1
                 ? formatted("; did you mean '{}'? The choices are ", *std::ranges::find_if(known, is_meant))
                 : "; the choices are ";
  for (const std::string& choice : known) message += formatted("{}{}", &choice == known.data() ? "" : ", ", choice);
  return message;
}

}  // namespace seedjudge
