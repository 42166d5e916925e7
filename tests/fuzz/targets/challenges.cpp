// An input is a track, the instance's files if it is not generated, and a solution.
#include <list>

#include "arena/instance_source.hpp"
#include "challenges/hypergraph/hmetis_file.hpp"
#include "challenges/registry.hpp"
#include "challenges/spgemm/instance.hpp"
#include "challenges/transpose/challenge.hpp"
#include "tests/damage/brute_force.hpp"
#include "tests/fuzz/targets/target.hpp"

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

struct ChallengeTarget {
  std::string name;
  /// The largest number in a generated instance's track, and the largest `n` of one from a file, that is still quick.
  std::int64_t affordable;
  std::function<void(const AnyInstance&, const AnySolution&, const Verdict&)> check_verdict;

  bool operator()(std::string_view bytes) const {
    const std::vector<std::string_view> texts = files_in(bytes);
    if (texts.size() < 2 || (texts.size() == 2 && has_number_above(texts[0], affordable))) return false;
    const std::list<FileOf> inputs{texts.begin() + 1, texts.end() - 1};
    InstanceRequest request{find_challenge(name), Settings::parse(texts[0]), Seed{}};
    for (const FileOf& input : inputs) request.inputs.push_back(input.path());
    const InstanceSource source{request};
    // A track could name any file of this machine.
    if (source.files().size() > inputs.size()) return false;
    const AnyInstance instance = source.make(context());
    for (const Fact& fact : request.challenge.describe(instance, context()).facts)
      if (fact.name == "n" && std::get<std::int64_t>(fact.value) > affordable) return false;
    try {
      return judge(request.challenge, instance, FileOf{texts.back()});
    } catch (const InputError& error) {
      throw std::logic_error{concat("a solution's fault was blamed on the instance: ", error.what())};
    }
  }

  [[nodiscard]] bool judge(const AnyChallenge& challenge, const AnyInstance& instance, const FileOf& file) const {
    std::optional<AnySolution> solution;
    try {
      solution = challenge.read_solution(instance, file.path(), context());
    } catch (const MalformedSolution&) {
      return false;
    }
    const Digest hash = challenge.hash_solution(*solution, context());
    const Verdict verdict = challenge.verify(instance, *solution, Seed{}, context());
    if (check_verdict) check_verdict(instance, *solution, verdict);
    if (!verdict.valid()) return false;
    const MemoryFile copy;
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
  require(hypergraph::read_hmetis(copy.path()) == instance.graph, "a hypergraph is read back as it was written");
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

const Registration hypergraph_target{"hypergraph", ChallengeTarget{"hypergraph", 130, check_partition}};
const Registration spgemm_target{"spgemm", ChallengeTarget{"spgemm", 3, check_product}};
const Registration transpose_target{"transpose", ChallengeTarget{"transpose", 3, check_transpose}};
const Registration kronecker_target{"kronecker", ChallengeTarget{"kronecker", 7}};

}  // namespace
}  // namespace seedjudge::fuzz
