#include "common/report/statistics.hpp"
#include "common/system/compiler.hpp"
#include "common/text/format.hpp"
#include "contest/web/parts.hpp"
#include "runs/compare/plots.hpp"

namespace seedjudge::contest::web {
namespace {

/// The most points of a line in a plot, as an entry can gain any number of instances.
constexpr std::size_t most_points = 500;

using EntryPair = std::array<const Entry*, 2>;

std::string label_of(const Entry& entry) { return formatted("{} ({})", entry.entrant, entry.solver); }

seedjudge::ComparedRun results_by_nonce(const Board& board, const Entry& entry) {
  seedjudge::ComparedRun entrant{entry.entrant, entry.solver};
  entrant.results.reserve(board.instances);
  for (std::int64_t nonce = 0; nonce < board.instances; ++nonce)
    entrant.results.push_back({Sha256{}.add_number(nonce).finish(), static_cast<std::uint64_t>(nonce), "unsolved"});
  for (const Best& best : entry.bests) {
    entrant.results[best.nonce].fault.clear();
    entrant.results[best.nonce].quality = board.shown(best.value);
  }
  return entrant;
}

/// On a fixed board both entries have the same instances, which are the whole population, so wins need no statistical
/// test.
Html paired_comparison(const Board& board, const EntryPair& pair) {
  const std::vector sides{results_by_nonce(board, *pair[0]), results_by_nonce(board, *pair[1])};
  TableRows rows;
  std::array<int, 2> wins{};
  for (std::int64_t nonce = 0; nonce < board.instances; ++nonce) {
    std::vector<Html>& row = rows.emplace_back(1, formatted("{}", nonce));
    for (const int side : {0, 1}) {
      const InstanceResult& ours = sides[side].results[nonce];
      const InstanceResult& theirs = sides[1 - side].results[nonce];
      const bool won = ours.valid() &&
                       (!theirs.valid() || board.shown(ours.quality.number()) > board.shown(theirs.quality.number()));
      const Html quality = ours.valid() ? figure_on(board, ours.quality.number()) : "unsolved";
      wins[side] += static_cast<int>(won);
      row.push_back(won ? styled("strong", "good", quality) : quality);
    }
  }
  const Html verdict = element("strong", name(pair[0]->entrant)) +
                       formatted(" is ahead on {} of {}, and ", wins[0], board.instances) +
                       element("strong", name(pair[1]->entrant)) + formatted(" on {}.", wins[1]);
  return styled("p", "verdict", verdict) +
         ranking_plots(compare_entrants(board.name, Ranking::quality, sides, default_confidence, board.better)) +
         pages::table({{"Nonce"}, {pair[0]->entrant, true}, {pair[1]->entrant, true}}, rows);
}

Html judged_comparison(const Board& board, const EntryPair& pair) {
  const PairedComparison paired = compare_in_pairs(*pair[0], *pair[1], board.ranking);
  TableRows rows;
  for (std::size_t index = 0; index < std::min(pair[0]->by_instance.size(), pair[1]->by_instance.size()); ++index) {
    std::vector<Html>& row = rows.emplace_back(1, formatted("{}", index));
    for (const int side : {0, 1}) {
      const std::optional<double>& ours = pair[side]->by_instance[index];
      const Html value = ours ? figure_on(board, board.shown(*ours)) : "unsolved";
      row.push_back(ours > pair[1 - side]->by_instance[index] ? styled("strong", "good", value) : value);
    }
  }
  Html verdict = element("strong", name(label_of(*pair[0]))) +
                 formatted(" is better on {} of {}, and ", paired.wins, rows.size()) +
                 element("strong", name(label_of(*pair[1]))) + formatted(" on {}.", paired.losses);
  if (paired.interval)
    verdict += formatted(" The lead of the first is {} ({} to {}).", lead_figure(board, *paired.lead),
                         lead_figure(board, paired.interval->low), lead_figure(board, paired.interval->high));
  return styled("p", "verdict", verdict) +
         styled("p", "note",
                "Entries may have been tuned to these instances, and each ran at one moment, so only a final round "
                "tells two apart.") +
         pages::table({{"Instance"}, {label_of(*pair[0]), true}, {label_of(*pair[1]), true}}, rows);
}

/// The entries had different instances, so the leaderboard's intervals decide. Those allow for every attempt made,
/// whereas a fresh test could be repeated until it gave the desired result.
Html unpaired_verdict(const Board& board, const EntryPair& pair) {
  if (!pair[0]->interval || !pair[1]->interval)
    return styled("p", "verdict",
                  formatted("It is too early to say: an entry needs {} instances.", least_ranked_instances));
  const auto [worse, better] =
      std::minmax(pair[0], pair[1], [](const Entry* one, const Entry* other) { return one->mean < other->mean; });
  const std::string lead = figure_on(board, better->mean - worse->mean);
  const Html leader = element("strong", name(label_of(*better)));
  return styled(
      "p", "verdict",
      better->interval->low > worse->interval->high
          ? leader + formatted(" is better. Its mean leads by {}, and the intervals are apart.", lead)
          : "It is too close to call. " + leader + formatted(" leads by {}, but the intervals overlap.", lead));
}

Html unpaired_comparison(const Board& board, const EntryPair& pair) {
  const std::string measure = board.kind == BoardKind::timed ? "Time" : "Quality";
  pages::Plot ordered{.title = "From worst to best",
                      .description = "Each entry's results, sorted. A flat line is a steady solver.",
                      .x = {.title = "Share of instances, in percent", .includes = {0, 100}},
                      .y = value_axis(board, measure)};
  pages::Plot running{.title = "The mean as it settled",
                      .description = "The mean of each entry's results so far.",
                      .x = {.title = "Instances", .kind = pages::Scale::Kind::whole},
                      .y = value_axis(board, "Mean")};
  TableRows rows;
  for (const Entry* entry : pair) {
    const std::size_t style = rows.size();
    std::vector<double> sorted = entry->values;
    std::ranges::sort(sorted);
    ordered.series.push_back({label_of(*entry), style});
    running.series.push_back({label_of(*entry), style});
    const std::size_t stride = divide_up(sorted.size(), most_points);
    double sum = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      sum += entry->values[i];
      if (i % stride != 0 && i + 1 != sorted.size()) continue;
      ordered.series.back().points.push_back({100 * (i + 0.5) / sorted.size(), board.shown(sorted[i])});
      running.series.back().points.push_back({i + 1.0, board.shown(sum / (i + 1))});
    }
    rows.push_back({pages::swatch(style, pages::Mark::line) + name(entry->entrant),
                    link(formatted("/attempts/{}", entry->latest_attempt), name(entry->solver)),
                    figure_on(board, board.shown(entry->mean)), interval_on(board, *entry),
                    figure_on(board, board.shown(statistics::median(sorted))), formatted("{}", sorted.size())});
  }
  return unpaired_verdict(board, pair) +
         pages::table(
             {{"Entrant"}, {"Solver"}, {"Mean", true}, {"Interval", true}, {"Median", true}, {"Instances", true}},
             rows) +
         styled("div", "plots", pages::draw(ordered) + pages::draw(running));
}

/// The entries that have results, by rank.
std::vector<const Entry*> comparable_entries(const Leaderboard& leaderboard) {
  std::vector<const Entry*> entries;
  for (const auto& standing : leaderboard.standings())
    for (const Entry& entry : standing->entries)
      if (!entry.values.empty()) entries.push_back(&entry);
  for (const Entry& baseline : leaderboard.judged().baselines) entries.push_back(&baseline);
  std::ranges::sort(entries, [](const Entry* one, const Entry* other) { return ranks_before(*one, *other); });
  return entries;
}

/// The entry that the query names under `key`, or else `usual`.
const Entry* chosen_entry(const Call& call, const std::string& key, std::span<const Entry* const> entries,
                          const Entry* usual) {
  const auto id = call.optional_number(key);
  if (!id) return usual;
  const auto found = std::ranges::find(entries, *id, &Entry::id);
  if (found == entries.end())
    throw Refusal{HttpStatus::not_found, ErrorCode::no_such_entry, formatted("there is no entry {}", *id)};
  return *found;
}

Html entry_menu(const std::string& key, std::span<const Entry* const> entries, const Entry* chosen) {
  Html options;
  for (const Entry* entry : entries) options += option(formatted("{}", entry->id), label_of(*entry), entry == chosen);
  return element("select", {{"name", key}}, options);
}

Html form_and_comparison(const Call& call, const Board& board, std::span<const Entry* const> entries) {
  if (entries.size() < 2) return styled("p", "verdict", "There are not yet two entries with results.");
  const EntryPair pair{chosen_entry(call, "a", entries, entries[0]), chosen_entry(call, "b", entries, entries[1])};
  const Html form = styled("form", "row",
                           field("First entry", entry_menu("a", entries, pair[0])) +
                               field("Second entry", entry_menu("b", entries, pair[1])) + element("button", "Compare"));
  if (pair[0] == pair[1]) return form + styled("p", "warning", "Choose two different entries.");
  if (board.kind == BoardKind::judged) return form + judged_comparison(board, pair);
  return form + (board.kind == BoardKind::fixed ? paired_comparison(board, pair) : unpaired_comparison(board, pair));
}

}  // namespace

HttpResponse compare_page(const Call& call) {
  const Board& board = call.board();
  const auto leaderboard = call.leaderboard(board);
  const Html content =
      styled("p", "lead", "On " + link_to(board)) + form_and_comparison(call, board, comparable_entries(*leaderboard));
  return {.type = html_type, .text = framed(call, "Compare on " + board.name, "Compare two entries", content)};
}

}  // namespace seedjudge::contest::web
