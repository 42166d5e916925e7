#include <iomanip>
#include <sstream>

#include "challenges/sparse/files/binary_file.hpp"
#include "challenges/spgemm/instance.hpp"
#include "challenges/transpose/challenge.hpp"
#include "tests/verifier/brute_force.hpp"
#include "tests/verifier/trials.hpp"

namespace seedjudge::test {
namespace {

using namespace sparse;
using brute_force::DueMatrix;

struct Entry {
  Index row;
  Index column;
  double value;
};

/// A matrix that need keep no rule.
struct Listing {
  Index rows;
  Index cols;
  Precision precision;
  std::vector<Entry> entries;

  void sort() {
    std::sort(entries.begin(), entries.end(), [](const Entry& one, const Entry& other) {
      return std::tie(one.row, one.column) < std::tie(other.row, other.column);
    });
  }

  /// CSR counts the entries of each row, and a dense matrix keeps only the values.
  [[nodiscard]] Draft<double> draft(Layout layout) const {
    Draft<double> arrays{{layout, Precision::f64, rows, cols, static_cast<Index>(entries.size())}, "a test matrix"};
    for (Index at = 0; at < entries.size(); ++at) {
      arrays.values[at] = entries[at].value;
      if (layout != Layout::dense) arrays.columns[at] = entries[at].column;
      if (layout == Layout::coo) arrays.row_index[at] = entries[at].row;
      if (layout == Layout::csr) ++arrays.row_index[std::min(entries[at].row, rows)];
    }
    if (layout == Layout::csr) counts_to_offsets(arrays.row_index);
    return arrays;
  }
  [[nodiscard]] Matrix matrix(Layout layout) const { return to_precision(draft(layout).finish(), precision); }
};

enum class Values { counting, whole, rough, tiny };

Listing random_listing(Index rows, Index cols, Precision precision, Values values, Random& random) {
  const int least_exponent = precision == Precision::f32 ? -149 : -1074;
  const auto value = [&]() -> double {
    if (values == Values::counting) return 1 + random.below(4);
    if (values == Values::whole) return random.below(5) - 2.0;
    return std::ldexp(random.below(1 << 24) - 8e6,
                      values == Values::tiny ? least_exponent / 2 - 20 : -static_cast<int>(random.below(40)));
  };
  Listing listing{rows, cols, precision};
  const unsigned quarters = 1 + random.below(4);
  for (Index at = 0; at < rows * cols; ++at)
    if (random.below(4) < quarters) listing.entries.push_back({at / cols, at % cols, value()});
  return listing;
}

void damage(Listing& listing, const DueMatrix& due, Random& random) {
  std::vector<Entry>& entries = listing.entries;
  const Entry stray{random.below(listing.rows), random.below(listing.cols), static_cast<double>(random.below(2))};
  if (entries.empty()) return entries.push_back(stray);
  Entry& entry = any_of(entries, random);
  Entry& other = any_of(entries, random);
  const auto found = due.entries.find({entry.row, entry.column});
  const double tolerance = found == due.entries.end() ? 0 : found->second.tolerance.value_or(0);
  const double sign = random.below(2) == 0 ? 1 : -1;
  const bool single = listing.precision == Precision::f32;
  const auto insert = [&](Entry added) {
    entries.push_back(added);
    listing.sort();
  };
  const std::vector<std::function<void()>> ways{
      [&] { entry.value += sign; },
      [&] { entry.value += sign / 2; },
      [&] { entry.value += sign * std::ldexp(1, 8 << random.below(4)); },
      [&] {
        entry.value = single ? std::nextafterf(entry.value, sign * 1e30) : std::nextafter(entry.value, sign * 1e30);
      },
      [&] { entry.value += sign * tolerance * (75 + random.below(50)) / 100; },
      [&] { entry.value = -entry.value; },
      [&] { entry.value = sign * 0.0; },
      [&] { entry.value = sign * HUGE_VAL; },
      [&] { entry.value = std::nan(""); },
      [&] { entry.value += 1, other.value -= 1; },
      [&] { std::swap(entry.value, other.value); },
      [&] { std::swap(entry, other); },
      [&] { std::ranges::reverse(entries); },
      [&] { std::swap(entries.front(), entries.back()); },
      [&] { std::swap(entry.row, entry.column), listing.sort(); },
      [&] { entry.row = stray.row, listing.sort(); },
      [&] { entry.column = stray.column, listing.sort(); },
      [&] { entries.back().row += random.below(2) == 0 ? listing.rows : 1U << 31; },
      [&] { entry.column += random.below(2) == 0 ? listing.cols : 1U << 31; },
      [&] { insert(stray); },
      [&] {
        insert({entry.row, entry.column, entry.value /= 2});
      },
      [&] { other = entry, listing.sort(); },
      [&] { entries.erase(entries.begin() + random.below(entries.size())); },
      [&] { std::erase_if(entries, [row = entry.row](const Entry& one) { return one.row == row; }); },
      [&] { std::erase_if(entries, [](const Entry& one) { return one.value == 0; }); },
      [&] { entries.clear(); },
      [&] { ++(sign > 0 ? listing.rows : listing.cols); },
      [&] { listing.precision = single ? Precision::f64 : Precision::f32; }};
  any_of(ways, random)();
}

/// Both write a file, and return the matrix that it stands for.
Matrix save_as_text(Listing listing, Precision read_as, const MemoryFile& file) {
  std::ostringstream text;
  text << "%%MatrixMarket matrix coordinate real general\n"
       << listing.rows << ' ' << listing.cols << ' ' << listing.entries.size() << '\n';
  for (auto& [row, column, value] : listing.entries) {
    if (read_as == Precision::f32) value = static_cast<float>(value);
    text << row + 1 << ' ' << column + 1 << ' ' << std::setprecision(17) << value << '\n';
  }
  file.append(text.str());
  listing.precision = read_as;
  listing.sort();
  return listing.matrix(Layout::coo);
}

Matrix save_as_binary(const Listing& listing, Layout layout, const MemoryFile& file, Random& random) {
  const Draft<double> draft = listing.draft(layout);
  if (layout == Layout::csr && random.below(8) == 0) any_of(draft.row_index, random) += random.below(3) - 1;
  Matrix matrix = to_precision(draft.finish(), listing.precision);
  OutputFile output{file.path()};
  write_binary(matrix, output);
  output.commit();
  return matrix;
}

struct Problem {
  AnyInstance instance;
  DueMatrix due;
};
using MakeProblem = std::function<Problem(Precision, Values, Random&)>;

void compare_with_brute_force(std::string_view challenge, const MakeProblem& make_problem) {
  Random random{1};
  Tally tally;
  for (int trial = 0; trial < trial_count(10'000); ++trial) {
    const auto [instance, due] =
        make_problem(trial % 2 == 0 ? Precision::f32 : Precision::f64, static_cast<Values>(random.below(4)), random);
    Listing listing{due.rows, due.cols, due.precision};
    for (const auto& [position, one] : due.entries)
      listing.entries.push_back({position.first, position.second, one.value});
    ASSERT_TRUE(due.admits(listing.matrix(Layout::coo)));
    const bool full = listing.entries.size() == due.rows * due.cols;
    for (int times = 1 + random.below(4) / 3; times > 0; --times) damage(listing, due, random);
    const MemoryFile file;
    const Matrix answer = random.below(3) == 0
                              ? save_as_text(listing, due.precision, file)
                              : save_as_binary(listing, static_cast<Layout>(random.below(full ? 3 : 2)), file, random);

    const Verdict verdict = verdict_on_file(challenge, instance, file, random);

    ASSERT_EQ(verdict.valid(), due.admits(answer)) << "trial " << trial;
    tally.add(verdict);
  }
  tally.expect_each(0.01, {"valid", "malformed_solution", "wrong_value", "missing_entry", "extra_entry", "wrong_shape",
                           "wrong_precision", "wrong_array_length", "bad_offsets", "rows_out_of_order",
                           "row_out_of_range", "columns_out_of_order", "column_out_of_range"});
}

Index any_side(Random& random) { return 1 + random.below(5); }

TEST(DamagedProducts, AreJudgedAsByBruteForce) {
  compare_with_brute_force("spgemm", [](Precision precision, Values values, Random& random) -> Problem {
    const auto [rows, inner, cols] = std::array{any_side(random), any_side(random), any_side(random)};
    const Matrix a = random_listing(rows, inner, precision, values, random).matrix(Layout::csr);
    const Matrix b = random_listing(inner, cols, precision, values, random).matrix(Layout::csr);
    ThreadPool threads{1};
    return {AnyInstance::holding(spgemm::make_instance(a, b, threads)), brute_force::product_of(a, b)};
  });
}

TEST(DamagedTransposes, AreJudgedAsByBruteForce) {
  compare_with_brute_force("transpose", [](Precision precision, Values values, Random& random) -> Problem {
    const auto [rows, cols] = std::array{any_side(random), any_side(random)};
    const Listing listing = random_listing(rows, cols, precision, values, random);
    const Matrix matrix = listing.matrix(listing.entries.size() == rows * cols ? Layout::dense : Layout::csr);
    return {AnyInstance::holding(transpose::Instance{matrix}), brute_force::transpose_of(matrix)};
  });
}

}  // namespace
}  // namespace seedjudge::test
