#include "arena/challenge/programs.hpp"
#include "arena/challenge/verdict_text.hpp"
#include "common/text/unicode.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

bool fuzz_challenge_manifest(std::string_view text) {
  const auto manifest = challenge_folder::read_manifest(named_file("challenge.ini", text));
  require(manifest.name.find_first_of("/@ ") == std::string::npos, "a name is neither a path nor an identity");
  require(!manifest.solver || (manifest.solver->is_relative() && std::ranges::count(*manifest.solver, "..") == 0),
          "the solver lies within the folder");
  for (const std::string& track : manifest.standard_tracks)
    require(manifest.text_of(manifest.canonical(Settings::parse(track))) == track, "a canonical track stays so");
  return true;
}

bool fuzz_verdict_text(std::string_view text) {
  const Verdict verdict = challenge_folder::read_verdict(text, Ranking::quality);
  require(verdict.valid() == verdict.quality.has_value(), "a solution has a quality just if it is valid");
  if (!verdict.valid()) {
    require(is_plain_text(verdict.rejection->message), "a reason is one line of plain text");
    return true;
  }
  require(
      challenge_folder::read_verdict("valid " + verdict.quality->text(), Ranking::quality).quality == verdict.quality,
      "a quality reads back exactly");
  return true;
}

bool fuzz_plain_text(std::string_view bytes) {
  const std::string text = challenge_folder::plain_text_of(bytes, "file");
  require(challenge_folder::plain_text_of(text, "file") == text, "a stored solution reads back as it is");
  return true;
}

const Registration challenge_manifest_target{"challenge-ini", fuzz_challenge_manifest};
const Registration verdict_text_target{"verdict-text", fuzz_verdict_text};
const Registration plain_text_target{"plain-text", fuzz_plain_text};

}  // namespace
}  // namespace seedjudge::fuzz
