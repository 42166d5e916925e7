// Solves one hypergraph file per line of standard input and prints each report as JSON. Being one process, it keeps
// the GPU warm between runs. Its argument is the number of threads. A line holds, separated by tabs: file, track,
// solver, settings, solver seed, and the time limit in seconds if there is one.
#include <array>
#include <iostream>
#include <sstream>

#include "arena/pipeline.hpp"
#include "arena/reports.hpp"
#include "challenges/registry.hpp"
#include "common/report/render.hpp"

int main(int argc, char** argv) try {
  using namespace seedjudge;
  ThreadPool threads{argc > 1 ? static_cast<unsigned>(std::stoul(argv[1])) : available_cores()};
  for (std::string line; std::getline(std::cin, line);) {
    std::array<std::string, 6> fields;
    std::istringstream in{line};
    for (std::string& field : fields) std::getline(in, field, '\t');
    const auto& [file, track, solver, settings, seed, limit] = fields;
    const Request request{
        .instance = {.challenge = find_challenge("hypergraph"), .track = Settings::parse(track), .inputs = {file}},
        .solver = {.name = solver,
                   .settings = Settings::parse(settings),
                   .limits = {limit.empty() ? std::nullopt : std::optional{Seconds{std::stod(limit)}}}},
        .solver_seed = Seed::from_text(seed)};
    std::cout << rendered(report_of(solve(request, {threads})), report::as_json) << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
