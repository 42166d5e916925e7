#include "challenges/census/solution_file.hpp"

#include "challenges/census/drawing.hpp"
#include "challenges/census/instance_file.hpp"
#include "challenges/census/published_files.hpp"
#include "challenges/census/solution_text.hpp"
#include "challenges/census/witnesses.hpp"
#include "common/output_file.hpp"

namespace seedjudge::census {

void check_solution_name(const Instance& instance, const std::filesystem::path& file) {
  if (kind_of(file) == FileKind::witnesses) foresee_witness_file(instance);
}

Solution read_solution_file(const Instance& instance, const std::filesystem::path& file) {
  if (kind_of(file) != FileKind::witnesses) return parse_solution(instance, file);
  return solution_from_witnesses(instance, file);
}

void write_solution_file(const Solution& solution, const std::filesystem::path& file, const Context& context) {
  const FileKind format = kind_of(file);
  if (format == FileKind::witnesses) return write_witness_file(witnesses_counted(solution, context), file);
  if (format == FileKind::residue) return write_residue_file({}, file);  // Nothing is ever left undecided.
  if (format == FileKind::graph6) {
    GraphList graphs;
    std::ranges::transform(witnesses_shown(solution), std::back_inserter(graphs), &ColouredGraph::graph);
    return write_graph6_file(graphs, file);
  }
  OutputFile out{file};
  if (format == FileKind::svg)
    out.write(draw_witnesses(witnesses_shown(solution)));
  else
    print_solution(solution, [&](std::string_view text) { out.write(text); });
  out.commit();
}

}  // namespace seedjudge::census
