#include "contest/rules/rules.hpp"

#include <algorithm>
#include <array>

#include "common/text/format.hpp"
#include "runs/store/job.hpp"

namespace seedjudge::contest {

std::string_view name_of(BoardKind kind) { return std::array{"fresh", "timed", "fixed"}[static_cast<int>(kind)]; }

std::string_view name_of(Phase phase) { return std::array{"upcoming", "open", "closed"}[static_cast<int>(phase)]; }

Phase Board::phase(Instant now) const {
  if (opens && now < *opens) return Phase::upcoming;
  return closes && now > *closes ? Phase::closed : Phase::open;
}

InstanceRequest Board::instance(const std::optional<Seed>& attempt_seed, std::int64_t nonce) const {
  InstanceRequest request{.challenge = *challenge, .track = Settings::parse(track), .seed = attempt_seed};
  if (attempt_seed) request.nonce = nonce;
  for (const Input& input : inputs) request.inputs.push_back(input.file);
  return request;
}

std::string Board::input_name(std::size_t index) const {
  std::string plain = inputs.at(index).file.filename();
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '-'; }, '_');
  return plain;
}

double Board::worst_value() const {
  // One instance may use up a whole attempt's time, so the worst time is that of the longest attempt.
  return kind == BoardKind::timed ? -Seconds{time_per_nonce}.count() * most_nonces : static_cast<double>(penalty_score);
}

std::string Board::definition() const {
  std::string text = formatted("{} {} version {} {}", name_of(kind), challenge->name(),
                               challenge->info().generator_version, runs::text_of(Settings::parse(track)));
  if (kind != BoardKind::fixed) text += formatted(", {} ms a nonce", time_per_nonce.count() / 1000);
  if (seed) text += formatted(", {} nonces of seed {}", instances, seed->hex());
  for (const Input& input : inputs) text += formatted(", file {}", input.hash.hex());
  return text;
}

const Board* ContestRules::find(std::string_view name) const {
  const auto found = std::ranges::find(boards, lower_case(name), &Board::name);
  return found == boards.end() ? nullptr : &*found;
}

}  // namespace seedjudge::contest
