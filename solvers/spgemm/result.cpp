#include "solvers/spgemm/result.hpp"

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::spgemm {

void refuse_plainly_oversized(const Instance& instance) {
  if (instance.products <= sparse::max_entries) return;
  const sparse::Matrix& a = instance.a;
  const auto& offsets = instance.b.row_index;
  // A row of the product is at least as long as any row of B that it uses.
  std::uint64_t least = 0;
  for (sparse::Index row = 0; row < a.rows; ++row) {
    sparse::Index longest = 0;
    for (sparse::Index at = a.row_index[row]; at < a.row_index[row + 1]; ++at)
      longest = std::max(longest, offsets[a.columns[at] + 1] - offsets[a.columns[at]]);
    least += longest;
  }
  if (least > sparse::max_entries)
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("{} would have at least {} entries; 32-bit indices set a limit of {} entries",
                               product_name, least, sparse::max_entries)};
}

sparse::Shape checked_shape(const Instance& instance, std::uint64_t entries, sparse::Layout wanted) {
  const sparse::Shape shape = instance.result_shape().with_entries(entries, product_name);
  if (wanted == sparse::Layout::coo) {
    const std::size_t bytes = shape.bytes() + entries * sizeof(sparse::Index);
    require_memory(bytes, product_name);
    // A trial allocation fails under a memory limit, even though it touches no page.
    static_cast<void>(Array<std::byte>(bytes));
  }
  return shape;
}

}  // namespace seedjudge::spgemm
