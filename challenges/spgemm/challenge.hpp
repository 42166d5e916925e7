#pragma once

#include "challenges/sparse/answers.hpp"
#include "challenges/spgemm/instance.hpp"

namespace seedjudge::spgemm {

/// The product of two sparse matrices. It stores (i,j) exactly when some k has A(i,k) and B(k,j) stored. Each entry
/// starts at +0 and adds its rounded products in ascending k.
struct SparseProduct : sparse::MatrixAnswers {
  static constexpr std::string_view name = "spgemm";
  using Instance = spgemm::Instance;

  static ChallengeInfo info();
  static const ArrayViews& array_views();
  static void check_track(const Settings& track, const std::optional<Seed>& seed);
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& context);
  static Instance load(const Settings& track, std::span<const std::filesystem::path> files, const Context& context);
  /// Takes A and B, or A alone for its square. They are checked as binary files are, and a fault is an InputError.
  /// CSR factors of one precision are borrowed, and must not change while the instance lives.
  static Instance from_arrays(std::vector<sparse::Matrix> factors, const Context& context);
  static Description describe(const Instance& instance, const Context& context);
  static void write_instance(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static SolverFiles write_solver_files(const Instance& instance, const SolverFilesRequest& request);
  static Solution read_solution(const Instance& instance, const std::filesystem::path& file, const Context& context);
  /// `verify` is defined in verifier/spgemm/.
  static Verdict verify(const Instance& instance, const Solution& answer, const Seed& entropy, const Context& context);
};
static_assert(Challenge<SparseProduct>);

}  // namespace seedjudge::spgemm
