#include "challenges/transpose/challenge.hpp"

#include "challenges/sparse/generator/generator.hpp"
#include "challenges/sparse/structure.hpp"
#include "common/text/format.hpp"

namespace seedjudge::transpose {
namespace {

sparse::Recipe recipe_of(const Settings& track, const std::optional<Seed>& seed) {
  // Use all the integers that float32 holds exactly, so that a misplaced value is unlikely to equal the right one.
  const sparse::Recipe recipe = sparse::read_recipe(track, seed, {.least = 0, .count = 1 << 24});
  recipe.check_size();
  return recipe;
}

Instance instance_of(const sparse::Matrix& checked) {
  return {checked, formatted("precision={}", name_of(checked.precision))};
}

}  // namespace

ChallengeInfo Transposition::info() {
  return {.summary = "The transpose of a sparse or dense matrix",
          .ranking = Ranking::time,
          .standard_tracks = {"family=uniform,n=50000", "family=uniform", "family=stencil", "family=fem", "family=rmat",
                              "family=road", "family=web", "family=circuit", "family=dense"},
          .seeded_keys = sparse::seeded_track_keys(),
          .input_keys = {sparse::input_precision_key()},
          .example_instances = {"--track family=rmat --seed demo", "--input a.mtx"}};
}

void Transposition::check_track(const Settings& track, const std::optional<Seed>& seed) { recipe_of(track, seed); }

Instance Transposition::generate(const Settings& track, const std::optional<Seed>& seed, const Context& context) {
  const sparse::Recipe recipe = recipe_of(track, seed);
  return {sparse::generate_matrix(recipe, context), recipe.track()};
}

Instance Transposition::load(const Settings& track, std::span<const std::filesystem::path> files,
                             const Context& context) {
  const auto matrices = sparse::read_inputs(files, sparse::precision_in(track), context.threads);
  if (matrices.size() != 1)
    throw InputError{ErrorCode::unexpected_argument,
                     formatted("transpose takes one matrix, but was given {}", matrices.size())};
  return instance_of(matrices.front());
}

Instance Transposition::from_arrays(const sparse::Matrix& matrix, const Context& context) {
  return instance_of(sparse::checked_input(matrix, std::nullopt, "the matrix", context.threads));
}

Description Transposition::describe(const Instance& instance, const Context& context) {
  const Digest matrix_hash = sparse::hash_matrix(instance.matrix, context.threads);
  Facts facts = sparse::sizes_of(instance.matrix);
  facts.push_back({"matrix_hash", matrix_hash.hex()});
  return {instance.track, Sha256{}.add_text("seedjudge/transpose-instance/1").add_array(matrix_hash.bytes).finish(),
          std::move(facts)};
}

void Transposition::write_instance(const Instance& instance, const std::filesystem::path& file,
                                   const Context& context) {
  sparse::write_matrices({instance.matrix}, file, context.threads);
}

SolverFiles Transposition::write_solver_files(const Instance& instance, const SolverFilesRequest& request) {
  SolverFiles files = matrix_files(instance.matrix.precision, request);
  write_instance(instance, request.folder / files.inputs["instance"], request.context);
  return files;
}

sparse::Matrix Transposition::read_solution(const Instance& instance, const std::filesystem::path& file,
                                            const Context& context) {
  return sparse::read_answer(file, instance.matrix.transposed(), context.threads);
}

}  // namespace seedjudge::transpose
