#pragma once

#include "challenges/sparse/answers.hpp"

namespace seedjudge::transpose {

struct Instance {
  sparse::Matrix matrix;  ///< Canonical CSR, or dense.
  std::string track;
};

/// The transpose of a sparse or dense matrix, with every value's bits kept.
struct Transposition : sparse::MatrixAnswers {
  static constexpr std::string_view name = "transpose";
  using Instance = transpose::Instance;

  static ChallengeInfo info();
  static const ArrayViews& array_views();
  static void check_track(const Settings& track, const std::optional<Seed>& seed);
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& context);
  static Instance load(const Settings& track, std::span<const std::filesystem::path> files, const Context& context);
  /// The matrix is checked as a binary file is, and a fault is an InputError. CSR and dense matrices are borrowed, and
  /// must not change while the instance lives.
  static Instance from_arrays(const sparse::Matrix& matrix, const Context& context);
  static Description describe(const Instance& instance, const Context& context);
  static void write_instance(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static SolverFiles write_solver_files(const Instance& instance, const SolverFilesRequest& request);
  static Solution read_solution(const Instance& instance, const std::filesystem::path& file, const Context& context);
  /// `verify` is defined in verifier/transpose/.
  static Verdict verify(const Instance& instance, const Solution& answer, const Seed& entropy, const Context& context);
};
static_assert(Challenge<Transposition>);

}  // namespace seedjudge::transpose
