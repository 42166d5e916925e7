// The verdict on a census. Every certificate is checked from the definition, which proves that what is listed is
// colourable. To prove that nothing is missing, the work is done again: all of it, or a sample drawn from `entropy`.
//
// Besides this folder, a verdict rests on these parts of challenges/census/, which the solvers use too:
//  - search/decide.*, colouring_steps.hpp and conflicts.hpp decide whether a graph is colourable.
//  - search/sweep.* counts a chunk, and search/extension.* lists the isomorphism classes.
//  - graphs/ ranks graphs, and gets their canonical forms from nauty.
#include "challenges/census/challenge.hpp"
#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "verifier/census/checking.hpp"
#include "verifier/census/rainbow.hpp"

namespace seedjudge::census {
namespace {

const ChallengeRegistration<Census> registration;

Fault check_answer(std::size_t index, const Graph& graph, const Answer& answer) {
  const Decision& decision = answer.decision;
  if (answer.graph != graph)
    return located(Rejection{"wrong_graph", {}, formatted("is answered as {}", to_graph6(answer.graph))}, index, graph,
                   "");
  if (decision.colouring)
    return located(find_colouring_fault(graph, *decision.colouring), index, graph, "the colouring of ");
  if (!decision.clique.empty())
    return located(find_clique_fault(graph, decision.clique), index, graph, "the clique of ");
  if (!is_colourable(graph, graph.vertices)) return std::nullopt;
  return located(Rejection{"wrongly_refuted", {}, "is colourable, but the solution has no colouring of it"}, index,
                 graph, "");
}

Verdict verify_answers(const GraphList& graphs, const Answers& answers, const Context& context) {
  if (answers.size() != graphs.size())
    return {Rejection{
        "wrong_answer_count", {}, formatted("there are {} answers for {} graphs", answers.size(), graphs.size())}};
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
          .evidence = {{"proved", formatted("every answer: {} by colourings, {} by cliques, {} by searching again",
                                            colourable, cliques, refuted - cliques)},
                       {"complete", true}}};
}

}  // namespace

Verdict Census::verify(const Instance& instance, const Solution& solution, const Seed& entropy,
                       const Context& context) {
  if (instance.index() != solution.index()) return refuse_other_instance();
  if (const auto* sweep = std::get_if<Sweep>(&instance))
    return verify_kind(*sweep, std::get<SweepResult>(solution), entropy, context);
  if (const auto* search = std::get_if<ClassSearch>(&instance))
    return verify_kind(*search, std::get<ClassList>(solution), entropy, context);
  return verify_answers(std::get<GraphList>(instance), std::get<Answers>(solution), context);
}

}  // namespace seedjudge::census
