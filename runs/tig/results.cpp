#include "runs/tig/results.hpp"

#include <algorithm>

#include "arena/pipeline.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/audit/recheck.hpp"
#include "runs/tig/json_text.hpp"
#include "runs/tig/run.hpp"
#include "runs/tig/solution_string.hpp"

namespace seedjudge::tig {
namespace {

std::vector<FolderResults::Nonce> nonces_in(const std::filesystem::path& path) {
  std::vector<FolderResults::Nonce> nonces;
  for (const auto& entry : std::filesystem::directory_iterator{path}) {
    const auto nonce = parse_number<std::uint64_t>(entry.path().stem().native());
    if (nonce && entry.path().filename() == formatted("{}.json", *nonce)) nonces.push_back({*nonce});
  }
  if (nonces.size() > max_nonces)
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("{} has more than the limit of {} outputs", path.native(), max_nonces)};
  std::ranges::sort(nonces, {}, &FolderResults::Nonce::nonce);
  return nonces;
}

/// A string that cannot be decoded counts as the empty partition, which TIG too gives a solver that failed.
hypergraph::Partition partition_in(const Output& output) {
  try {
    return decode_solution(output.solution);
  } catch (const FormatError&) {
    return {};
  }
}

/// A job names its solver by a command, or else as "NAME KEY=VALUE KEY=VALUE", where a value may have spaces.
void read_solver(const std::string& text, FolderResults& results) {
  const std::vector<std::string> words = pieces_of(text, " ");
  const auto is_first_word = [&](const Solver* solver) { return solver->info.name == words.front(); };
  const auto is_setting = [](std::string_view word) {
    const std::size_t end = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-");
    return end > 0 && end != std::string_view::npos && word[end] == '=';
  };
  results.solver = text;
  if (words.size() < 2 || !is_setting(words[1])) return;
  if (!text.starts_with(SolverFolder::identity_prefix) &&
      std::ranges::none_of(solvers_of(results.challenge), is_first_word))
    return;
  results.solver = words.front();
  for (std::size_t next = 1; next < words.size();) {
    std::string setting = words[next++];
    while (next < words.size() && !is_setting(words[next])) setting += ' ' + words[next++];
    if (!results.settings.has(setting.substr(0, setting.find('=')))) results.settings.add(printable(setting));
  }
}

}  // namespace

bool holds_outputs(const std::filesystem::path& path) {
  if (std::error_code ignored; !is_regular_file(path / "job.json", ignored)) return false;
  return read_text(path / "job.json").find("\"rand_hash\":") != std::string::npos;
}

FolderResults verify_outputs(const std::filesystem::path& path, const Resources& resources) {
  const JsonObject job = JsonObject::from_file(path / "job.json");
  // The settings come from an untrusted folder, so they must not be taken for the name of a file.
  if (names_json_file(job.text("settings")))
    throw format_error(ErrorCode::bad_json, (path / "job.json").native(), "its settings are not JSON");
  const Benchmark benchmark{job.text("settings"), job.text("rand_hash")};
  const AnyChallenge& challenge = find_challenge(hypergraph::Partitioning::name);
  FolderResults results{.challenge = std::string{challenge.name()},
                        .track = benchmark.track(),
                        .benchmark = benchmark.settings() + benchmark.rand_hash(),
                        .nonces = nonces_in(path)};
  read_solver(job.text("solver"), results);
  if (const auto limit = parse_number<double>(job.has("time_limit") ? job.text("time_limit") : ""))
    results.time_limit = Seconds{*limit};
  const Folder folder{path};
  const auto verify_nonce = [&](std::size_t index) {
    FolderResults::Nonce& found = results.nonces[index];
    const std::optional<Output> output = folder.output(found.nonce);
    const Result result =
        seedjudge::verify({.challenge = challenge, .track = results.track, .seed = benchmark.seed(found.nonce)},
                          AnySolution::holding(output ? partition_in(*output) : hypergraph::Partition{}),
                          {.threads = resources.threads, .device = resources.device, .stop = resources.stop});
    found.instance_hash = result.instance.hash;
    found.verdict = result.judgement->verdict;
  };
  runs::check_each(results.nonces.size(), /*may_overlap=*/true, "verifying",
                   {resources.threads, Device::cpu, resources.progress}, verify_nonce);
  return results;
}

}  // namespace seedjudge::tig
