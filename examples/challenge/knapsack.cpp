#include "knapsack.hpp"

#include "challenges/registry.hpp"
#include "common/output_file.hpp"
#include "common/random.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::knapsack {
namespace {

const ChallengeRegistration<Knapsack> registration;

// Together these keep every sum below 2^53, where JSON is exact.
constexpr std::int64_t max_items = 1'000'000;
constexpr std::int64_t max_number = 1'000'000'000;

}  // namespace

ChallengeInfo Knapsack::info() {
  return {.summary = "The 0-1 knapsack problem",
          .ranking = Ranking::quality,
          .standard_tracks = {"items=1000", "items=100000"},
          .seeded_keys = {{"items", "1000", "how many items there are"}},
          .example_instances = {"--track items=1000 --seed demo", "--input items.txt"}};
}

void Knapsack::check_track(const Settings& track, const std::optional<Seed>& seed) {
  static_cast<void>(track.integer("items", 1, max_items));
  if (!seed) throw InputError{"a generated knapsack needs a seed: add --seed with any text"};
}

Knapsack::Instance Knapsack::generate(const Settings& track, const std::optional<Seed>& seed, const Context&) {
  check_track(track, seed);
  Random random{seed->word(0)};
  Instance instance{.items = std::vector<Item>(track.integer("items", 1, max_items))};
  for (Item& item : instance.items) {
    // Values that follow the weights make the choice hard.
    item.weight = 1 + random.below(1000);
    item.value = item.weight + random.below(100);
    instance.capacity += item.weight / 2;
  }
  return instance;
}

Knapsack::Instance Knapsack::load(const Settings&, std::span<const Path> files, const Context&) {
  if (files.size() != 1) throw InputError{concat("knapsack takes one file, but was given ", files.size())};
  TextReader text{files[0], '#'};
  if (!text.next_filled_line()) text.fail_file("it is empty");
  Instance instance{.items = std::vector<Item>(text.integer("the number of items", 1, max_items))};
  instance.capacity = text.integer("the capacity", 0, max_items * max_number);
  text.expect_line_end("the capacity");
  for (Item& item : instance.items) {
    if (!text.next_filled_line()) text.fail_file("it has fewer items than its first line says");
    item = {text.integer("the weight", 1, max_number), text.integer("the value", 0, max_number)};
    text.expect_line_end("the value");
  }
  if (text.next_filled_line()) text.fail("there are more items than the first line says");
  return instance;
}

Description Knapsack::describe(const Instance& instance, const Context&) {
  // The hash covers all that decides a verdict, and its label changes whenever the encoding does.
  return {
      .track = concat("items=", instance.items.size()),
      .hash = Sha256{}.add_text("knapsack/instance/1").add_number(instance.capacity).add_array(instance.items).finish(),
      .facts = {{"items", std::ssize(instance.items)}, {"capacity", instance.capacity}}};
}

void Knapsack::write_instance(const Instance& instance, const Path& file, const Context&) {
  OutputFile output{file};
  output.write(concat(instance.items.size(), ' ', instance.capacity, '\n'));
  for (const Item& item : instance.items) output.write(concat(item.weight, ' ', item.value, '\n'));
  output.commit();
}

Knapsack::Solution Knapsack::read_solution(const Instance& instance, const Path& file, const Context&) try {
  Solution taken;
  for (TextReader text{file, '#'}; text.next_filled_line(); text.expect_line_end("the choice")) {
    if (taken.size() == instance.items.size()) text.fail("there are more choices than items");
    taken.push_back(text.integer("the choice", 0, 1));
  }
  return taken;
} catch (const FormatError& error) {
  throw MalformedSolution{error};
}

void Knapsack::write_solution(const Solution& taken, const Path& file, const Context&) {
  OutputFile output{file};
  for (const std::uint8_t choice : taken) output.write_number(choice, '\n');
  output.commit();
}

Digest Knapsack::hash_solution(const Solution& taken, const Context&) {
  return Sha256{}.add_text("knapsack/solution/1").add_array(taken).finish();
}

// A solver that is linked in hands over its solution with no file between, so nothing in it can be trusted here.
Verdict Knapsack::verify(const Instance& instance, const Solution& taken, const Seed&, const Context&) {
  const auto& [capacity, items] = instance;
  if (taken.size() != items.size())
    return {Rejection{"wrong_length", {}, concat("there are ", taken.size(), " choices for ", items.size(), " items")}};

  Item total{0, 0};
  for (std::int64_t i = 0; i < std::ssize(items); ++i) {
    if (taken[i] > 1)
      return {Rejection{"bad_choice", {{"item", i + 1}}, concat("item ", i + 1, " is taken ", taken[i], " times")}};
    total.weight += taken[i] * items[i].weight;
    total.value += taken[i] * items[i].value;
  }
  const Facts metrics{{"weight", total.weight}, {"value", total.value}};
  if (total.weight > capacity)
    return {
        .rejection = Rejection{"too_heavy", {}, concat("the items weigh ", total.weight, "; the limit is ", capacity)},
        .metrics = metrics};
  return {.quality = total.value, .metrics = metrics};
}

}  // namespace seedjudge::knapsack
