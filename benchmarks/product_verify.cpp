// Times the verifier on each seeded product, beside one plain read of the answer on the same threads. The target is a
// ratio of 3 at most. Usage: product_verify_benchmark [THREADS]

#include <cstdio>
#include <cwchar>

#include "benchmarks/median.hpp"
#include "challenges/spgemm/challenge.hpp"
#include "solvers/spgemm/cpu_solvers.hpp"

namespace seedjudge::spgemm {
namespace {

constexpr std::size_t repeats = 3;

/// The C library's search is as fast as memory allows. No answer holds the word that it looks for.
void read_once(const sparse::Matrix& answer, ThreadPool& threads) {
  for (const auto& array : {answer.row_index.bytes(), answer.columns.bytes(), answer.values})
    threads.run_ranges(array.size() / sizeof(wchar_t), 1 << 18, [&](std::size_t begin, std::size_t end) {
      if (std::wmemchr(reinterpret_cast<const wchar_t*>(array.data()) + begin, -1, end - begin) != nullptr)
        throw std::logic_error{"the read ended early"};
    });
}

void time_track(const std::string& track, const Context& context) {
  const Instance instance = SparseProduct::generate(Settings::parse(track), Seed::from_text("benchmark"), context);
  const sparse::Matrix answer = multiply_on_threads(instance, context.threads);
  const double reading = median_milliseconds(repeats, [&] { read_once(answer, context.threads); });
  const double verifying = median_milliseconds(repeats, [&] {
    if (!SparseProduct::verify(instance, answer, Seed::from_entropy(), context).valid())
      throw std::logic_error{"rejected"};
  });
  const double hashing = median_milliseconds(repeats, [&] { SparseProduct::hash_solution(answer, context); });
  std::printf("%-15s %8.1f %10.1f %6.2f %8.1f\n", track.c_str(), reading, verifying, verifying / reading, hashing);
}

}  // namespace
}  // namespace seedjudge::spgemm

int main(int argc, char** argv) try {
  using namespace seedjudge;
  ThreadPool threads{argc > 1 ? static_cast<unsigned>(std::stoul(argv[1])) : available_cores()};
  std::printf("%-15s %8s %10s %6s %8s\n", "track", "read ms", "verify ms", "ratio", "hash ms");
  for (const std::string& track : spgemm::SparseProduct::info().standard_tracks) spgemm::time_track(track, {threads});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
