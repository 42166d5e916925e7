// An input is a track, the instance's files if it is not generated, and a solution.
#include <list>

#include "arena/instance_source.hpp"
#include "challenges/hypergraph/files/formats.hpp"
#include "challenges/registry.hpp"
#include "challenges/spgemm/instance.hpp"
#include "challenges/transpose/challenge.hpp"
#include "tests/fuzz/targets/target.hpp"
#include "tests/verifier/brute_force.hpp"

namespace seedjudge::fuzz {
namespace {

bool has_number_above(std::string_view text, std::int64_t most) {
  std::int64_t number = 0;
  for (const char letter : text) {
    number = letter >= '0' && letter <= '9' ? 10 * number + (letter - '0') : 0;
    if (number > most) return true;
  }
  return false;
}

/// A file that starts with a line "@residue.bin" or "@witnesses.bin" has that name, for formats that go by it.
class GivenFile {
 public:
  GivenFile(std::string_view bytes, std::size_t place) : nameless_{bytes}, path_{nameless_.path()} {
    for (const std::string name : {"residue.bin", "witnesses.bin"})
      if (bytes.starts_with(concat('@', name, '\n')))
        path_ = named_file(concat(place, '/', name), bytes.substr(name.size() + 2));
  }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  FileOf nameless_;
  std::filesystem::path path_;
};

struct ChallengeTarget {
  std::string name;
  /// What is still quick: the largest number in a generated instance's track, and the most of some facts.
  std::int64_t largest_in_track;
  std::map<std::string, std::int64_t> largest_facts;
  std::function<void(const AnyInstance&, const AnySolution&, const Verdict&)> check_verdict;

  bool operator()(std::string_view bytes) const {
    const std::vector<std::string_view> texts = files_in(bytes);
    if (texts.size() < 2 || (texts.size() == 2 && has_number_above(texts[0], largest_in_track))) return false;
    std::list<GivenFile> inputs;
    InstanceRequest request{find_challenge(name), Settings::parse(texts[0]), Seed{}};
    for (std::size_t place = 1; place + 1 < texts.size(); ++place)
      request.inputs.push_back(inputs.emplace_back(texts[place], place).path());
    const InstanceSource source{request};
    // A track could name any file of this machine.
    if (source.files().size() > inputs.size()) return false;
    const AnyInstance instance = source.make(context());
    for (const Fact& fact : request.challenge.describe(instance, context()).facts)
      if (largest_facts.contains(fact.name) && std::get<std::int64_t>(fact.value) > largest_facts.at(fact.name))
        return false;
    try {
      return judge(request.challenge, instance, GivenFile{texts.back(), 0});
    } catch (const InputError& error) {
      throw std::logic_error{concat("a solution's fault was blamed on the instance: ", error.what())};
    }
  }

  [[nodiscard]] bool judge(const AnyChallenge& challenge, const AnyInstance& instance, const GivenFile& file) const {
    std::optional<AnySolution> solution;
    try {
      solution = challenge.read_solution(instance, file.path(), context());
    } catch (const MalformedSolution&) {
      return false;
    }
    const Digest hash = challenge.hash_solution(*solution, context());
    const Verdict verdict = challenge.verify(instance, *solution, Seed{}, context());
    if (check_verdict) check_verdict(instance, *solution, verdict);
    const MemoryFile copy;
    if (!verdict.valid()) {
      // The workbench writes rejected solutions, which may be refused but must do no harm.
      try {
        challenge.write_solution(*solution, copy.path(), context());
      } catch (const InputError&) {
        return false;
      }
      return false;
    }
    challenge.write_solution(*solution, copy.path(), context());
    require(challenge.hash_solution(challenge.read_solution(instance, copy.path(), context()), context()) == hash,
            "a valid solution is read back as it was written");
    return true;
  }
};

void check_partition(const AnyInstance& any, const AnySolution& solution, const Verdict& verdict) {
  const auto& instance = any.as<hypergraph::Instance>();
  const auto quality = brute_force::quality_of(instance, solution.as<hypergraph::Partition>());
  require(verdict.valid() == quality.has_value() && (instance.baseline || verdict.quality == quality),
          "brute force agrees");
  const MemoryFile copy;
  write_hmetis(instance.graph, copy.path());
  require(hypergraph::read_hmetis({copy.path(), '%'}) == instance.graph, "a hypergraph is read back as it was written");
}

void check_product(const AnyInstance& any, const AnySolution& solution, const Verdict& verdict) {
  const auto& instance = any.as<spgemm::Instance>();
  require(verdict.valid() == brute_force::product_of(instance.a, instance.b).admits(solution.as<sparse::Matrix>()),
          "brute force agrees");
}

void check_transpose(const AnyInstance& any, const AnySolution& solution, const Verdict& verdict) {
  const sparse::Matrix& matrix = any.as<transpose::Instance>().matrix;
  require(verdict.valid() == brute_force::transpose_of(matrix).admits(solution.as<sparse::Matrix>()),
          "brute force agrees");
}

/// An input is a limits file and a hypergraph.
bool has_feasible_limits(std::string_view bytes) {
  const std::vector<std::string_view> texts = files_in(bytes);
  if (texts.size() != 2) return false;
  const FileOf limits{texts[0]};
  const FileOf graph{texts[1]};
  const InstanceSource source{InstanceRequest{.challenge = find_challenge("hypergraph"),
                                              .track = Settings::parse("max_part_weights=" + limits.path().string()),
                                              .inputs = {graph.path()}}};
  return source.make(context()).as<hypergraph::Instance>().rules.parts > 0;
}

const Registration part_limits_target{"part-limits", has_feasible_limits};
const Registration hypergraph_target{"hypergraph", ChallengeTarget{"hypergraph", 130, {}, check_partition}};
const Registration spgemm_target{"spgemm",
                                 ChallengeTarget{"spgemm", 3, {{"a_nnz", 300}, {"b_nnz", 300}}, check_product}};
const Registration transpose_target{"transpose", ChallengeTarget{"transpose", 3, {{"nnz", 300}}, check_transpose}};
const Registration kronecker_target{"kronecker", ChallengeTarget{"kronecker", 7, {{"n", 8}}}};
const Registration census_target{"census", ChallengeTarget{"census", INT32_MAX, {{"vertices", 6}, {"graphs", 600}}}};

}  // namespace
}  // namespace seedjudge::fuzz
