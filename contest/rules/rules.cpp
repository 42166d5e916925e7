#include "contest/rules/rules.hpp"

#include <algorithm>
#include <array>

#include "common/text/format.hpp"
#include "contest/refusal.hpp"
#include "runs/store/job.hpp"

namespace seedjudge::contest {

std::string_view name_of(BoardKind kind) {
  return std::array{"fresh", "timed", "fixed", "judged"}[static_cast<int>(kind)];
}

std::string_view name_of(Phase phase) { return std::array{"upcoming", "open", "closed"}[static_cast<int>(phase)]; }

Phase Board::phase(Instant now) const {
  if (opens && now < *opens) return Phase::upcoming;
  return closes && now > *closes ? Phase::closed : Phase::open;
}

InstanceRequest Board::instance(const std::optional<Seed>& attempt_seed, std::int64_t nonce,
                                const std::vector<Input>& files) const {
  InstanceRequest request{.challenge = *challenge, .track = Settings::parse(track), .seed = attempt_seed};
  if (attempt_seed) request.nonce = nonce;
  for (const Input& input : files) request.inputs.push_back(input.file);
  return request;
}

std::vector<std::vector<Input>*> Board::own_instances() {
  std::vector<std::vector<Input>*> all;
  if (!inputs.empty()) all.push_back(&inputs);
  for (InstanceSet* set : {&terms.hidden, &terms.shown, &final_instances})
    for (std::vector<Input>& files : set->files) all.push_back(&files);
  return all;
}

std::vector<Input> Board::public_inputs() const {
  std::vector<Input> all = inputs;
  for (const std::vector<Input>& files : terms.shown.files) all.insert(all.end(), files.begin(), files.end());
  return all;
}

std::string Board::input_name(std::size_t index) const {
  std::string plain = public_inputs().at(index).file.filename();
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '-'; }, '_');
  return plain;
}

double Board::worst_value() const {
  // One instance may use up a whole attempt's time, so the worst time is that of the longest attempt.
  return kind == BoardKind::timed ? -Seconds{time_per_nonce}.count() * most_nonces : static_cast<double>(penalty_score);
}

std::string Board::definition() const {
  if (kind == BoardKind::judged) return formatted("{} {}", name_of(kind), challenge->name());
  std::string text = formatted("{} {} version {} {}", name_of(kind), challenge->identity(),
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

const Board& ContestRules::board(std::string_view name) const {
  if (const Board* found = find(name)) return *found;
  std::vector<std::string> names(boards.size());
  std::ranges::transform(boards, names.begin(), &Board::name);
  throw Refusal{HttpStatus::not_found, ErrorCode::no_such_board, unknown_name("board", name, names)};
}

}  // namespace seedjudge::contest
