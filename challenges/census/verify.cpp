#include "challenges/census/verify.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "challenges/census/canonical.hpp"
#include "challenges/census/rainbow.hpp"
#include "challenges/census/sweep.hpp"
#include "common/text.hpp"

namespace seedjudge::census {
namespace {

using Fault = std::optional<Rejection>;

/// Jobs up to these sizes are done again in full, which takes a few seconds at most.
constexpr std::uint64_t most_graphs_recounted_in_full = 1 << 21;
constexpr int most_vertices_searched_in_full = 12;

/// The fault of the lowest index that has one, whatever the threads do.
Fault first_fault(std::size_t count, std::string_view activity, const Context& context,
                  const std::function<Fault(std::size_t)>& check) {
  std::mutex mutex;
  std::atomic<std::size_t> lowest = count;
  Fault first;
  context.threads.run_ranges(count, count / 4096 + 1, [&](std::size_t begin, std::size_t end) {
    context.progress.update(activity, static_cast<double>(begin) / static_cast<double>(count));
    for (std::size_t index = begin; index < std::min(end, lowest.load()); ++index)
      if (Fault fault = check(index)) {
        const std::lock_guard lock{mutex};
        if (index >= lowest) return;
        lowest = index;
        first = std::move(fault);
      }
  });
  return first;
}

/// Says whose fault it is: `subject` begins the message, and `place` the location.
Fault located(Fault fault, const Fact& place, const std::string& subject) {
  if (fault) {
    fault->where.insert(fault->where.begin(), place);
    fault->message = concat(subject, ' ', fault->message);
  }
  return fault;
}

Fault located(Fault fault, std::size_t index, const Graph& graph, std::string_view part) {
  if (!fault) return fault;
  return located(std::move(fault), count_fact("graph", index),
                 concat(part, "graph ", index, " (", to_graph6(graph), ')'));
}

/// Which of a job's units to do again.
class Sample {
 public:
  Sample(std::size_t units, bool is_small, const Seed& entropy, const Context& context) : drawn_(units), units_{units} {
    std::iota(drawn_.begin(), drawn_.end(), 0);
    const std::size_t size = std::min<std::uint64_t>(units, context.recount.value_or(is_small ? units : usual_sample));
    for (std::size_t place = 0; place < size && size < units; ++place) {
      const Seed draw = entropy.with_nonce(place);
      std::swap(drawn_[place], drawn_[place + draw.word(0) % (units - place)]);
    }
    drawn_.resize(size);
    std::ranges::sort(drawn_);
  }

  [[nodiscard]] const std::vector<std::uint32_t>& drawn() const { return drawn_; }

  /// `claim` is what the sample supports, and `noun` is what the units are called.
  [[nodiscard]] Facts evidence(const std::string& proved, std::string_view claim, std::string_view noun) const {
    const bool is_complete = drawn_.size() == units_;
    Facts facts{{"proved", is_complete ? concat(proved, "; ", claim, ", by a full recount") : proved},
                {"audited", is_complete ? "nothing is left to chance" : concat(claim, ", on a sample of ", noun)},
                {"complete", is_complete},
                count_fact("recounted", drawn_.size()),
                count_fact(std::string{noun}, units_)};
    if (is_complete) return facts;
    facts.push_back({"detects_one_wrong", detection_probability(units_, drawn_.size(), 1)});
    for (const int percent : {1, 5, 10})
      facts.push_back({concat("detects_", percent, "_percent_wrong"),
                       detection_probability(units_, drawn_.size(), divide_up(units_ * percent, 100))});
    return facts;
  }

 private:
  std::vector<std::uint32_t> drawn_;
  std::size_t units_;
};

Fault chunk_fault(std::string code, std::size_t chunk, const std::string& message) {
  return Rejection{std::move(code), {count_fact("chunk", chunk)}, concat("chunk ", chunk, ' ', message)};
}

Fault check_record(const Sweep& sweep, std::size_t chunk, const ChunkRecord& record) {
  const Ranks ranks = sweep.chunk(chunk);
  const std::uint64_t count = record.tally.count;
  const std::size_t listed = record.witnesses.size();
  if (count > ranks.count)
    return chunk_fault("count_too_large", chunk, concat("counts ", count, " of its ", ranks.count, " graphs"));
  if (listed != count && (sweep.every_witness || listed != 1 || count == 0))
    return chunk_fault("wrong_witness_count", chunk,
                       concat("counts ", count, " graphs and has ", listed, " witnesses; it needs ",
                              sweep.every_witness || count < 2 ? "" : "one, or ", "one for each"));
  Tally shown;
  for (std::size_t place = 0; place < listed; ++place) {
    const std::uint64_t rank = record.witnesses[place].rank;
    if (!ranks.contains(rank))
      return chunk_fault(
          "witness_outside_chunk", chunk,
          concat("has a witness of rank ", rank, "; its ranks are ", ranks.first, " to ", ranks.end() - 1));
    if (place > 0 && rank <= record.witnesses[place - 1].rank)
      return chunk_fault(
          "witnesses_out_of_order", chunk,
          concat("lists rank ", rank, " after ", record.witnesses[place - 1].rank, "; ranks must ascend"));
    if (Fault fault = find_colouring_fault(sweep.family.graph_at(rank), record.witnesses[place].colours))
      return located(std::move(fault), {"rank", std::to_string(rank)}, concat("the witness of rank ", rank));
    shown.add(rank);
  }
  if (listed == count && shown != record.tally)
    return chunk_fault("wrong_digest", chunk,
                       concat("has the digest ", digest_text(record.tally.digest), ", but its witnesses give ",
                              digest_text(shown.digest)));
  return std::nullopt;
}

Fault recount(const Sweep& sweep, std::size_t chunk, const ChunkRecord& record) {
  const ChunkRecord truth = count_chunk(sweep, chunk);
  if (truth.tally.count != record.tally.count)
    return chunk_fault("wrong_count", chunk,
                       concat("counts ", record.tally.count, " colourable graphs, but has ", truth.tally.count));
  if (truth.tally.digest != record.tally.digest)
    return chunk_fault("wrong_digest", chunk,
                       concat("has the digest ", digest_text(record.tally.digest), ", but a recount gives ",
                              digest_text(truth.tally.digest)));
  if (truth.tally.count > 0 && truth.witnesses[0].rank != record.witnesses[0].rank)
    return chunk_fault("witness_not_lowest", chunk,
                       concat("shows rank ", record.witnesses[0].rank, ", but its lowest colourable rank is ",
                              truth.witnesses[0].rank));
  return std::nullopt;
}

Verdict refuse_other_instance() { return {Rejection{"wrong_instance", {}, "the solution answers another instance"}}; }

Verdict verify_kind(const Sweep& sweep, const SweepResult& result, const Seed& entropy, const Context& context) {
  if (result.sweep != sweep) return refuse_other_instance();
  const std::vector<ChunkRecord>& chunks = result.chunks;
  if (chunks.size() != sweep.chunk_count())
    return {
        Rejection{"wrong_chunk_count", {}, concat("there are ", chunks.size(), " chunks, not ", sweep.chunk_count())}};
  if (Fault fault = first_fault(chunks.size(), "checking witnesses", context,
                                [&](std::size_t chunk) { return check_record(sweep, chunk, chunks[chunk]); }))
    return {std::move(fault)};

  Tally total;
  std::uint64_t witnesses = 0;
  for (const ChunkRecord& record : chunks) {
    total = {total.count + record.tally.count, total.digest + record.tally.digest};
    witnesses += record.witnesses.size();
  }
  const Sample sample{chunks.size(), sweep.ranks.count <= most_graphs_recounted_in_full, entropy, context};
  Verdict verdict{first_fault(sample.drawn().size(), "recounting", context, [&](std::size_t place) {
    return recount(sweep, sample.drawn()[place], chunks[sample.drawn()[place]]);
  })};
  verdict.metrics = {count_fact("colourable", total.count),
                     count_fact("refuted", sweep.ranks.count - total.count),
                     count_fact("edges", sweep.family.edges()),
                     count_fact("witnesses", witnesses),
                     {"digest", digest_text(total.digest)}};
  if (sweep.family.is_whole()) verdict.metrics.insert(verdict.metrics.begin(), count_fact("labelled", total.count));
  verdict.evidence = sample.evidence(concat("at least ", witnesses, " graphs are colourable, by their witnesses"),
                                     "the counts are exact", "chunks");
  return verdict;
}

/// The listed graphs by canonical form.
class ListedClasses {
 public:
  ListedClasses(const std::vector<ColouredGraph>& graphs, ThreadPool& threads) : entries_(graphs.size()) {
    threads.run_ranges(graphs.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        const Canonical labelling = canonical(graphs[index].graph);
        entries_[index] = {labelling.form.edges, graphs[index].graph.edges, index, labelling.labellings};
      }
    });
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
      return std::tuple{entry.form, entry.edges, entry.index};
    });
  }

  [[nodiscard]] bool contains(const Graph& form) const {
    return std::ranges::binary_search(entries_, form.edges, {}, &Entry::form);
  }

  /// Each class must be there once, or in a labelled list once in each labelling. Adds the counts to the verdict.
  void count(bool is_labelled, Verdict& verdict) const {
    Word128 labelled = 0;
    std::size_t classes = 0;
    for (std::size_t begin = 0, end = 0; begin < entries_.size() && verdict.valid(); begin = end, ++classes) {
      const Entry& first = entries_[begin];
      for (end = begin + 1; end < entries_.size() && entries_[end].form == first.form && verdict.valid(); ++end)
        if (!is_labelled || entries_[end].edges == entries_[end - 1].edges)
          verdict.rejection = {"repeated_graph",
                               {count_fact("graph", entries_[end].index)},
                               concat("graphs ", entries_[end - 1].index, " and ", entries_[end].index, " are ",
                                      is_labelled ? "the same" : "isomorphic")};
      if (is_labelled && verdict.valid() && end - begin != first.labellings)
        verdict.rejection = {"missing_labelling",
                             {count_fact("graph", first.index)},
                             concat("graph ", first.index, " has ", first.labellings, " labellings, of which ",
                                    end - begin, " are listed")};
      labelled += first.labellings;
    }
    if (verdict.valid()) verdict.metrics = {count_fact("labelled", labelled), count_fact("classes", classes)};
  }

 private:
  struct Entry {
    Word128 form;
    Word128 edges;
    std::size_t index;
    std::uint64_t labellings;
  };
  std::vector<Entry> entries_;
};

Fault check_member(const ClassSearch& search, const Goal& goal, const ColouredGraph& member) {
  const Graph& graph = member.graph;
  if (graph.vertices != goal.vertices || graph.edge_count() != goal.least_edges)
    return Rejection{"wrong_size",
                     {},
                     concat("has ", graph.vertices, " vertices and ", graph.edge_count(), " edges, not ", goal.vertices,
                            " and ", goal.least_edges)};
  if (!search.is_whole())
    if (const std::uint32_t unit = unit_of(graph); unit < search.first_unit || unit >= search.end_unit)
      return Rejection{"outside_shard", {}, concat("is of unit ", unit, ", which is in another shard")};
  return find_colouring_fault(graph, member.colours);
}

Fault find_missing_class(const std::vector<Graph>& roots, const Goal& goal, const ListedClasses& listed) {
  Fault fault;
  const auto is_listed = [&](const Graph& form) {
    if (!listed.contains(form) && is_colourable(form, form.vertices))
      fault = {
          "missing_class",
          {{"graph6", to_graph6(form)}},
          concat("the graph ", to_graph6(form), " with ", form.edge_count(), " edges is colourable, and not listed")};
    return !fault;
  };
  for (const Graph& root : roots)
    if (!explore(
            root, [&goal] { return goal; }, is_listed))
      break;
  return fault;
}

Verdict verify_kind(const ClassSearch& search, const ClassList& list, const Seed& entropy, const Context& context) {
  // A maximum must be at least what is within easy reach. That also bounds the cost of searching again.
  Goal goal = search.goal();
  if (!list.graphs.empty() && !search.edges) {
    const int claimed = list.graphs.front().graph.edge_count();
    if (claimed < goal.least_edges)
      return {Rejection{"too_few_edges",
                        {count_fact("graph", 0)},
                        concat("graph 0 has ", claimed, " edges, but the search is for at least ", goal.least_edges)}};
    goal.least_edges = claimed;
  }
  if (list.graphs.empty() && !search.edges && !search.least_edges && search.is_whole())
    return {Rejection{
        "missing_class", {}, concat("no graph is listed, but one with ", goal.least_edges, " edges is colourable")}};
  if (Fault fault = first_fault(list.graphs.size(), "checking witnesses", context, [&](std::size_t index) {
        return located(check_member(search, goal, list.graphs[index]), index, list.graphs[index].graph, "");
      }))
    return {std::move(fault)};
  if (list.vertices != goal.vertices || list.edges != goal.least_edges) return refuse_other_instance();

  Verdict verdict;
  const ListedClasses listed{list.graphs, context.threads};
  listed.count(list.is_labelled, verdict);
  if (!verdict.valid()) return verdict;
  if (search.edges || !list.graphs.empty()) verdict.metrics.push_back(count_fact("edges", goal.least_edges));

  const auto roots = roots_by_unit(goal, context.threads);
  const Sample sample{search.end_unit - search.first_unit, goal.vertices <= most_vertices_searched_in_full, entropy,
                      context};
  verdict.rejection = first_fault(sample.drawn().size(), "searching again", context, [&](std::size_t place) {
    return find_missing_class(roots[search.first_unit + sample.drawn()[place]], goal, listed);
  });
  const std::string claim = list.graphs.empty() ? concat("no graph with ", goal.least_edges, " edges is colourable")
                            : search.edges      ? "no class is missing"
                                                : "no class is missing and none has more edges";
  verdict.evidence =
      sample.evidence(concat("the ", list.graphs.size(), " listed graphs are colourable and distinct"), claim, "units");
  return verdict;
}

Fault check_answer(std::size_t index, const Graph& graph, const Answer& answer) {
  const Decision& decision = answer.decision;
  if (answer.graph != graph)
    return located(Rejection{"wrong_graph", {}, concat("is answered as ", to_graph6(answer.graph))}, index, graph, "");
  if (decision.colouring)
    return located(find_colouring_fault(graph, *decision.colouring), index, graph, "the colouring of ");
  if (!decision.clique.empty())
    return located(find_clique_fault(graph, decision.clique), index, graph, "the clique of ");
  if (!is_colourable(graph, graph.vertices)) return std::nullopt;
  return located(Rejection{"wrongly_refuted", {}, "is colourable, but the solution has no colouring of it"}, index,
                 graph, "");
}

Verdict verify_kind(const GraphList& graphs, const Answers& answers, const Seed& /*entropy*/, const Context& context) {
  if (answers.size() != graphs.size())
    return {Rejection{
        "wrong_answer_count", {}, concat("there are ", answers.size(), " answers for ", graphs.size(), " graphs")}};
  if (Fault fault = first_fault(graphs.size(), "checking answers", context,
                                [&](std::size_t index) { return check_answer(index, graphs[index], answers[index]); }))
    return {std::move(fault)};
  std::size_t colourable = 0;
  std::size_t cliques = 0;
  for (const Answer& answer : answers) {
    colourable += answer.decision.colouring ? 1 : 0;
    cliques += !answer.decision.colouring && !answer.decision.clique.empty() ? 1 : 0;
  }
  const std::size_t refuted = graphs.size() - colourable;
  return {.metrics = {count_fact("colourable", colourable), count_fact("refuted", refuted)},
          .evidence = {{"proved", concat("every answer: ", colourable, " by colourings, ", cliques, " by cliques, ",
                                         refuted - cliques, " by searching again")},
                       {"complete", true}}};
}

}  // namespace

Fact count_fact(std::string name, Word128 count) {
  if (count <= Word128{1} << 53) return {std::move(name), static_cast<std::int64_t>(count)};
  std::string digits;
  for (; count != 0; count /= 10) digits.insert(digits.begin(), static_cast<char>('0' + count % 10));
  return {std::move(name), digits};
}

double detection_probability(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong) {
  if (sample + wrong > units) return 1;
  double missed = 1;
  for (std::uint64_t draw = 0; draw < sample; ++draw)
    missed *= static_cast<double>(units - wrong - draw) / static_cast<double>(units - draw);
  return 1 - missed;
}

Verdict verify_solution(const Instance& instance, const Solution& solution, const Seed& entropy,
                        const Context& context) {
  if (instance.index() != solution.index()) return refuse_other_instance();
  if (const auto* sweep = std::get_if<Sweep>(&instance))
    return verify_kind(*sweep, std::get<SweepResult>(solution), entropy, context);
  if (const auto* search = std::get_if<ClassSearch>(&instance))
    return verify_kind(*search, std::get<ClassList>(solution), entropy, context);
  return verify_kind(std::get<GraphList>(instance), std::get<Answers>(solution), entropy, context);
}

}  // namespace seedjudge::census
