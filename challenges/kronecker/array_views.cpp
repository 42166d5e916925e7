#include <algorithm>
#include <numeric>

#include "challenges/arrays.hpp"
#include "challenges/kronecker/challenge.hpp"
#include "common/text/format.hpp"

// A partition is a row of n bytes: its parts, and then zeros.
namespace seedjudge::kronecker {
namespace {

using Lists = std::array<std::vector<Partition>, 3>;

constexpr std::array<const char*, 3> list_names{"lambdas", "mus", "nus"};
constexpr int word_bits = 64;

Wide from_words(std::uint64_t low, std::uint64_t high) { return static_cast<Wide>(Wrapped{high} << word_bits | low); }

std::vector<std::uint8_t> rows_of(std::span<const Partition> partitions, int n) {
  std::vector<std::uint8_t> rows(partitions.size() * n);
  for (std::size_t at = 0; at < partitions.size(); ++at) {
    const std::vector<int> parts = partitions[at].parts();
    std::copy_n(parts.begin(), std::min<std::size_t>(parts.size(), n), rows.begin() + at * n);
  }
  return rows;
}

std::vector<Partition> partitions_in(std::span<const std::uint8_t> rows, int n) {
  std::vector<Partition> partitions;
  for (; !rows.empty(); rows = rows.subspan(n)) {
    const auto row = rows.first(n);
    if (!std::ranges::is_sorted(row, std::greater{}) || std::accumulate(row.begin(), row.end(), 0) > n)
      throw_malformed_answer(formatted("row {} is not a partition of {}", partitions.size(), n));
    partitions.push_back(Partition::of(std::vector<int>{row.begin(), std::ranges::find(row, 0)}));
  }
  return partitions;
}

InstanceView view_of_lists(const Lists& lists, int n, std::size_t values) {
  InstanceView view{{{{"n", n}, {"count", lists[0].size()}}},
                    {{"values", Element::u64, values}, {"high_words", Element::u64, values}}};
  for (std::size_t axis = 0; axis < lists.size(); ++axis) view.data.add(list_names[axis], rows_of(lists[axis], n));
  return view;
}

InstanceView view_of(const BlockJob& job) { return view_of_lists(job.lists, job.n(), job.size()); }

InstanceView view_of(const ListJob& job) {
  Lists lists;
  for (const Triple& triple : job.triples)
    for (std::size_t axis = 0; axis < lists.size(); ++axis) lists[axis].push_back(triple[axis]);
  return view_of_lists(lists, job.largest_n(), job.triples.size());
}

InstanceView view_of(const TableJob& job) {
  const int n = job.layout->n();
  return {{{{"n", n}, {"rows", job.layout->max_rows()}, {"first_band", job.bands.begin}, {"end_band", job.bands.end}}},
          {{"nonzero", Element::u32, job.units().size()},
           {"checksums", Element::u32, job.units().size()},
           {"totals", Element::u64, 4},
           {"witness", Element::u8, std::uint64_t{3} * n}}};
}

Instance instance_in(const Arrays& data) {
  const auto n = static_cast<int>(data.parameter("n"));
  if (data.parameter("task") == 0)
    return TableJob{std::make_shared<const Layout>(n, data.parameter("rows")),
                    {static_cast<std::uint32_t>(data.parameter("first_band")),
                     static_cast<std::uint32_t>(data.parameter("end_band"))}};
  Lists lists;
  for (std::size_t axis = 0; axis < lists.size(); ++axis)
    lists[axis] = partitions_in(data[list_names[axis]].as<std::uint8_t>(), n);
  if (data.parameter("task") == 2) return BlockJob{std::move(lists)};
  ListJob job;
  for (std::size_t at = 0; at < lists[0].size(); ++at)
    job.triples.push_back({lists[0][at], lists[1][at], lists[2][at]});
  return job;
}

TableAnswer table_in(const Arrays& answer, const TableJob& job) {
  const int n = job.layout->n();
  const auto nonzero = answer.integers<std::uint32_t>("nonzero", job.units().size());
  const auto checksums = answer.integers<std::uint32_t>("checksums", job.units().size());
  const auto totals = answer.integers<std::uint64_t>("totals", 4);
  const std::vector<Partition> witness = partitions_in(answer.integers<std::uint8_t>("witness", 3 * n), n);
  TableAnswer table{.job = job,
                    .squares = totals[0],
                    .by_degree = totals[1],
                    .max = from_words(totals[2], totals[3]),
                    .witness = {witness[0], witness[1], witness[2]}};
  for (std::size_t unit = 0; unit < nonzero.size(); ++unit) table.units.push_back({nonzero[unit], checksums[unit]});
  return table;
}

Coefficients coefficients_in(const Arrays& answer, const Instance& job) {
  const std::size_t count = values_asked_by(job);
  const auto low = answer.integers<std::uint64_t>("values", count);
  const auto high =
      answer.has("high_words") ? answer.integers<std::uint64_t>("high_words", count) : Array<const std::uint64_t>{};
  const Array<Wide> values = allocate_coefficients(count);
  for (std::size_t at = 0; at < count; ++at) values[at] = from_words(low[at], high.empty() ? 0 : high[at]);
  return {job, values};
}

Arrays answer_of(const TableAnswer& table) {
  std::vector<std::uint32_t> nonzero;
  std::vector<std::uint32_t> checksums;
  for (const UnitRecord& unit : table.units) {
    nonzero.push_back(unit.nonzero);
    checksums.push_back(unit.checksum);
  }
  Arrays answer;
  answer.add("nonzero", std::move(nonzero));
  answer.add("checksums", std::move(checksums));
  answer.add("totals", std::vector{table.squares, table.by_degree, static_cast<std::uint64_t>(table.max),
                                   static_cast<std::uint64_t>(table.max >> word_bits)});
  answer.add("witness", rows_of(table.witness, table.job.layout->n()));
  return answer;
}

Arrays answer_of(const Coefficients& coefficients) {
  const auto words = [&](int shift) {
    std::vector<std::uint64_t> result(coefficients.values.size());
    std::ranges::transform(coefficients.values, result.begin(), [&](Wide value) { return value >> shift; });
    return result;
  };
  Arrays answer;
  answer.add("values", words(0));
  if (std::ranges::any_of(coefficients.values, [](Wide value) { return value >> word_bits != 0; }))
    answer.add("high_words", words(word_bits));
  return answer;
}

class Views final : public ArrayViews {
 public:
  [[nodiscard]] InstanceView view(const AnyInstance& instance) const override {
    InstanceView view = std::visit([](const auto& job) { return view_of(job); }, instance.as<Instance>());
    view.data.parameters.emplace_back("task", instance.as<Instance>().index());
    return view;
  }

  [[nodiscard]] AnySolution to_solution(const AnyInstance& instance, const Arrays& answer) const override {
    const auto* table = std::get_if<TableJob>(&instance.as<Instance>());
    return AnySolution::holding(table != nullptr ? Solution{table_in(answer, *table)}
                                                 : Solution{coefficients_in(answer, instance.as<Instance>())});
  }

  [[nodiscard]] AnyInstance to_instance(const Arrays& data) const override {
    return AnyInstance::holding(instance_in(data));
  }

  [[nodiscard]] Arrays to_answer(const AnyInstance& /*instance*/, const AnySolution& solution) const override {
    return std::visit([](const auto& kind) { return answer_of(kind); }, solution.as<Solution>());
  }

  [[nodiscard]] std::optional<AnyInstance> warm_up(const AnyInstance& any, const Seed& seed,
                                                   const Context& context) const override {
    const auto& instance = any.as<Instance>();
    const char* track = std::holds_alternative<TableJob>(instance) ? "n=5" : "n=5,m=4";
    Instance job = Kronecker::generate(Settings::parse(track), seed, context);
    if (std::holds_alternative<ListJob>(instance)) job = ListJob{{std::get<BlockJob>(job).triple_at(0)}};
    return AnyInstance::holding(std::move(job));
  }
};

}  // namespace

const ArrayViews& Kronecker::array_views() {
  static const Views views;
  return views;
}

}  // namespace seedjudge::kronecker
