// Prints the least processor time that the CPU solver takes on one thread, and its result's number of entries.
// Usage: sparse_cpu_time spgemm|transpose FILE REPEATS

#include <cstdio>
#include <ctime>
#include <limits>

#include "solvers/spgemm/cpu_solvers.hpp"
#include "solvers/transpose/counting_sort.hpp"

int main(int argc, char** argv) try {
  using namespace seedjudge;
  if (argc != 4) throw InputError{"usage: sparse_cpu_time spgemm|transpose FILE REPEATS"};
  ThreadPool thread{1};
  const std::vector<std::filesystem::path> files{argv[2]};
  const auto instance = spgemm::SparseProduct::load({}, files, {thread});
  const bool transposes = std::string_view{argv[1]} == "transpose";
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  sparse::Index entries = 0;
  for (int left = std::stoi(argv[3]); left > 0; --left) {
    const std::clock_t start = std::clock();
    const sparse::Matrix result =
        transposes ? transpose::sort_by_column(instance.a, thread) : spgemm::multiply_on_threads(instance, thread);
    least = std::min(least, std::clock() - start);
    entries = result.entries;
  }
  std::printf("%f %u\n", static_cast<double>(least) / CLOCKS_PER_SEC, entries);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
