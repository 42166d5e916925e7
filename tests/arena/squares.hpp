#pragma once

#include <cstdint>
#include <vector>

#include "challenges/challenge.hpp"
#include "common/output_file.hpp"
#include "common/random.hpp"
#include "common/text.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::test {

/// A toy challenge, unlike partitioning in every way that the interface allows: list the squares of 0 to n-1. It is
/// ranked by time, needs no seed, can be sharded, and its verifier checks one entry chosen at random.
struct Squares {
  static constexpr std::string_view name = "squares";
  using Path = std::filesystem::path;

  struct Instance {
    std::int64_t begin;
    std::int64_t end;
  };
  /// Cannot be copied, like a solution of gigabytes.
  struct Solution {
    std::unique_ptr<std::vector<std::int64_t>> squares = std::make_unique<std::vector<std::int64_t>>();
  };

  static ChallengeInfo info() {
    return {.summary = "Squares", .ranking = Ranking::time, .seeded_keys = {{"n", "10", "how many"}}};
  }
  static void check_track(const Settings& track, const std::optional<Seed>& /*seed*/) { count_in(track); }
  static Instance generate(const Settings& track, const std::optional<Seed>& /*seed*/, const Context& /*context*/) {
    return {0, count_in(track)};
  }
  static Instance load(const Settings& /*track*/, std::span<const Path> /*files*/, const Context& /*context*/) {
    throw InputError{"squares takes no files"};
  }
  static Description describe(const Instance& instance, const Context& /*context*/) {
    return {concat("n=", instance.end), Sha256{}.add_number(instance.begin).add_number(instance.end).finish()};
  }
  static void write_instance(const Instance& instance, const Path& file, const Context& /*context*/) {
    write_lines({instance.begin, instance.end}, file);
  }

  static Solution read_solution(const Instance& /*instance*/, const Path& file, const Context& /*context*/) try {
    Solution solution;
    for (TextReader text{file, '#'}; text.next_filled_line();)
      solution.squares->push_back(text.integer("a square", 0, INT64_MAX));
    return solution;
  } catch (const FormatError& error) {
    throw MalformedSolution{error};
  }
  static void write_solution(const Solution& solution, const Path& file, const Context& /*context*/) {
    write_lines(*solution.squares, file);
  }
  static Digest hash_solution(const Solution& solution, const Context& /*context*/) {
    return Sha256{}.add_array(*solution.squares).finish();
  }
  static Verdict verify(const Instance& instance, const Solution& solution, const Seed& entropy,
                        const Context& /*context*/) {
    const auto& squares = *solution.squares;
    if (std::ssize(squares) != instance.end - instance.begin) return {.rejection = Rejection{"wrong_length"}};
    const std::int64_t root = instance.begin + Random{entropy.word(0)}.below(squares.size());
    Verdict verdict{.evidence = {{"checked", root}}};
    if (squares[root - instance.begin] != root * root) verdict.rejection = Rejection{"wrong_square"};
    return verdict;
  }

  static Instance shard(const Instance& whole, Shard shard) {
    const auto boundary = [&](std::size_t index) { return static_cast<std::int64_t>(whole.end * index / shard.count); };
    return {boundary(shard.index), boundary(shard.index + 1)};
  }
  static Solution merge(const Instance& /*whole*/, std::span<const Solution* const> pieces) {
    Solution merged;
    for (const Solution* piece : pieces)
      merged.squares->insert(merged.squares->end(), piece->squares->begin(), piece->squares->end());
    return merged;
  }

 private:
  static std::int64_t count_in(const Settings& track) { return track.integer("n", 1, 1000); }
  static void write_lines(const std::vector<std::int64_t>& numbers, const Path& file) {
    OutputFile output{file};
    for (const std::int64_t number : numbers) output.write_number(number, '\n');
    output.commit();
  }
};
static_assert(ShardedChallenge<Squares>);

}  // namespace seedjudge::test
