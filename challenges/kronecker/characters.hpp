#pragma once

#include <functional>

#include "challenges/kronecker/partitions.hpp"
#include "common/context.hpp"

namespace seedjudge::kronecker {

/// Computes the characters of S_1 to S_n by the Murnaghan–Nakayama rule. It stores every way to remove a rim hook from
/// a partition (30 MB at n = 40), but no character table. Rows and classes are both in the order of `Partitions`.
class Characters {
 public:
  /// Receives the worker's number (see `share_out`), the index of a class, and every character's value on that class.
  using ColumnVisitor = std::function<void(std::size_t, std::size_t, std::span<const Wide>)>;

  Characters(int largest_n, ThreadPool& threads);

  /// Visits each column of the character table of S_n once, in no fixed order.
  void for_each_column(int n, const Context& context, const ColumnVisitor& visit) const;

  /// The sum of weights[λ] χ_λ at every class, modulo 2^128. It costs about as much as 700 columns at n = 40.
  [[nodiscard]] std::vector<Wrapped> combine_rows(int n, std::vector<Wrapped> weights) const;
  [[nodiscard]] std::vector<Wrapped> row(Partition partition) const;

 private:
  struct Link {
    std::uint16_t whole;
    std::uint16_t rest;
  };
  /// The rim hooks of one length in all partitions of one size, by the sign that their height gives.
  struct Hooks {
    std::vector<Link> adding;
    std::vector<Link> subtracting;
  };
  using Levels = std::vector<std::vector<Wrapped>>;

  static Hooks list_hooks(int size, int length);
  void descend(int size, int longest, Levels& levels, std::vector<Wrapped>& sums) const;

  std::vector<std::vector<Hooks>> hooks_;  ///< By size, then length.
};

/// The dimension of a representation, by the hook length formula.
Wide degree_of(Partition partition);

/// The numbers whose product is z, the order of a class's centraliser.
std::vector<int> centraliser_factors(Partition cycle_type);

/// Computes the sum of f / z over the conjugacy classes, where z is the centraliser's order and f is an integer
/// function known modulo 2^128. If the sum is an integer, the result is right modulo 2^90 at least, because n! has at
/// most 38 factors of 2.
class ClassAverage {
 public:
  explicit ClassAverage(int n);

  /// n! / z.
  [[nodiscard]] Wrapped class_size(std::size_t index) const { return class_sizes_[index]; }
  /// Divides the sum of class_size * f over the classes by the group's order, n!.
  [[nodiscard]] Wide over_order(Wrapped sum) const { return static_cast<Wide>((sum * odd_inverse_) >> twos_); }
  /// Computes the sum for f = a * b * c.
  [[nodiscard]] Wide of_product(std::span<const Wrapped> a, std::span<const Wrapped> b,
                                std::span<const Wrapped> c) const;

 private:
  std::vector<Wrapped> class_sizes_;
  Wrapped odd_inverse_ = 1;
  int twos_ = 0;
};

/// The exact Kronecker coefficient of each triple. Triples may differ in n.
std::vector<Wide> coefficients_of(std::span<const Triple> triples, const Characters& characters,
                                  const Context& context);

}  // namespace seedjudge::kronecker
