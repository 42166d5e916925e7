#include "challenges/spgemm/challenge.hpp"

#include "challenges/sparse/generator/generator.hpp"
#include "challenges/sparse/structure.hpp"
#include "common/report/facts.hpp"
#include "common/text/format.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

constexpr ValueRange seeded_values{.least = 1, .count = 4};
/// With more entries in a row of A, a sum could round.
constexpr Index longest_seeded_row = exact_limit / (seeded_values.count * seeded_values.count) - 1;

SettingSpec write_key() { return {"write", "", "the one factor that 'generate' is to write", {"a", "b"}}; }

std::optional<Factor> factor_in(const Settings& track) {
  if (!track.has("write")) return std::nullopt;
  return track.text("write") == "a" ? Factor::a : Factor::b;
}

/// A square family multiplies its matrix by itself, and has no second recipe.
struct Recipes {
  Recipe a;
  std::optional<Recipe> b;
  std::string track;
};

Recipes recipes_of(const Settings& track, const std::optional<Seed>& seed) {
  Recipe a = read_recipe(track, seed, seeded_values);
  if (!a.is_rectangular()) return {a, std::nullopt, a.track()};
  const std::string outer = a.track();
  Recipe b = a;
  b.seed = mix64(a.seed);
  a.cols = b.rows = track.has("inner") ? track.integer("inner", 0, max_dimension) : b.cols;
  a.check_size();
  b.check_size();
  if (a.mean_row_length() > std::uint64_t{longest_seeded_row} << 32)
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("rows of A would be past the limit of {} entries", longest_seeded_row)};
  return {a, b, formatted("{},inner={}", outer, a.cols)};
}

/// The factors must already be validated, and have the same precision.
Instance product_of(std::vector<Matrix> factors, ThreadPool& threads) {
  if (factors.empty() || factors.size() > 2)
    throw InputError{ErrorCode::unexpected_argument,
                     formatted("spgemm takes one matrix or two, but was given {}", factors.size())};
  for (Matrix& factor : factors) factor = to_csr(factor, threads);
  Instance instance = make_instance(factors.front(), factors.back(), threads);
  instance.track = formatted("precision={}", name_of(instance.a.precision));
  return instance;
}

}  // namespace

ChallengeInfo SparseProduct::info() {
  std::vector<SettingSpec> keys = seeded_track_keys();
  keys.push_back({"inner", "", "dense and random: the columns of A and rows of B; by default as many as cols"});
  keys.push_back(write_key());
  return {.summary = "The product of two sparse matrices",
          .ranking = Ranking::time,
          .standard_tracks = {"family=uniform,n=5000", "family=uniform", "family=stencil", "family=fem", "family=rmat",
                              "family=road", "family=web", "family=circuit"},
          .seeded_keys = std::move(keys),
          .input_keys = {input_precision_key(), write_key()},
          .example_instances = {"--track family=fem,nodes=5000 --seed demo", "--input a.mtx"}};
}

void SparseProduct::check_track(const Settings& track, const std::optional<Seed>& seed) { recipes_of(track, seed); }

Instance SparseProduct::generate(const Settings& track, const std::optional<Seed>& seed, const Context& context) {
  const Recipes recipes = recipes_of(track, seed);
  const Matrix a = to_csr(generate_matrix(recipes.a, context), context.threads);
  Instance instance =
      make_instance(a, recipes.b ? to_csr(generate_matrix(*recipes.b, context), context.threads) : a, context.threads);
  if (!instance.largest_entry)
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("a row of A is past the limit of {} entries", longest_seeded_row)};
  instance.track = recipes.track;
  instance.factor_to_write = factor_in(track);
  return instance;
}

Instance SparseProduct::load(const Settings& track, std::span<const std::filesystem::path> files,
                             const Context& context) {
  Instance instance = product_of(read_inputs(files, precision_in(track), context.threads), context.threads);
  instance.factor_to_write = factor_in(track);
  return instance;
}

Instance SparseProduct::from_arrays(std::vector<Matrix> factors, const Context& context) {
  for (Matrix& factor : factors)
    factor = checked_input(factor, std::nullopt, &factor == factors.data() ? "A" : "B", context.threads);
  return product_of(in_one_precision(std::move(factors)), context.threads);
}

Description SparseProduct::describe(const Instance& instance, const Context& context) {
  const Digest a = hash_matrix(instance.a, context.threads);
  const Digest b = instance.is_square_of_a() ? a : hash_matrix(instance.b, context.threads);
  Facts facts = sizes_of(instance.a, "a_");
  for (const Fact& fact : sizes_of(instance.b, "b_")) facts.push_back(fact);
  facts.push_back(count_fact("products", instance.products));
  return {instance.track,
          Sha256{}.add_text("seedjudge/spgemm-instance/1").add_array(a.bytes).add_array(b.bytes).finish(),
          std::move(facts)};
}

void SparseProduct::write_instance(const Instance& instance, const std::filesystem::path& file,
                                   const Context& context) {
  if (instance.factor_to_write || instance.is_square_of_a())
    return write_matrices({instance.factor_to_write == Factor::b ? instance.b : instance.a}, file, context.threads);
  if (!has_binary_name(file))
    throw InputError{
        ErrorCode::unsupported,
        "a Matrix Market file holds one factor: add write=a or write=b to the track, or write a .sjm file"};
  write_matrices({instance.a, instance.b}, file, context.threads);
}

/// A binary file holds both factors.
SolverFiles SparseProduct::write_solver_files(const Instance& instance, const SolverFilesRequest& request) {
  const bool apart = !request.binary && !instance.is_square_of_a();
  SolverFiles files = matrix_files(instance.a.precision, request);
  files.inputs["instance_b"] = matrix_file_name(apart ? "instance_b" : "instance", request);
  std::vector<Matrix> factors{instance.a};
  if (apart)
    write_matrices({instance.b}, request.folder / files.inputs["instance_b"], request.context.threads);
  else if (!instance.is_square_of_a())
    factors.push_back(instance.b);
  write_matrices(factors, request.folder / files.inputs["instance"], request.context.threads);
  return files;
}

Matrix SparseProduct::read_solution(const Instance& instance, const std::filesystem::path& file,
                                    const Context& context) {
  return read_answer(file, instance.result_shape(), context.threads);
}

}  // namespace seedjudge::spgemm
