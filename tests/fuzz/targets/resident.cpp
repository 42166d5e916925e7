// The judge's side of a resident solver. An input begins with a file that names one of a few small instances.
#include <sys/socket.h>

#include <sstream>

#include "arena/instance_source.hpp"
#include "arena/resident/round_timer.hpp"
#include "challenges/registry.hpp"
#include "common/system/subprocess.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

struct SmallInstance {
  const AnyChallenge& challenge;
  AnyInstance instance;
};

const SmallInstance* small_instance_named(std::string_view name) {
  static const auto instances = [] {
    std::map<std::string, SmallInstance, std::less<>> made;
    const auto add = [&](const char* key, const char* challenge_name, const char* track, const char* file = nullptr) {
      InstanceRequest request{find_challenge(challenge_name), Settings::parse(track)};
      if (file != nullptr) request.inputs = {named_file("instance", file)};
      made.emplace(key, SmallInstance{request.challenge, InstanceSource{request}.make(context())});
    };
    const char* matrix = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 3\n2 2 1\n";
    add("transpose", "transpose", "", matrix);
    add("product", "spgemm", "", matrix);
    add("partition", "hypergraph", "parts=2,epsilon=0", "3 4\n1 2\n2 3\n3 4\n");
    add("sweep", "census", "n=3,k=3,method=sweep");
    add("classes", "census", "n=3");
    add("graphs", "census", "", "Bw\nC~\n");
    add("table", "kronecker", "n=1");
    add("triples", "kronecker", "", "2,1 2,1 2,1\n");
    return made;
  }();
  const auto found = instances.find(trim(name));
  return found != instances.end() ? &found->second : nullptr;
}

/// Each line is a message whose words are separated by blanks, or else, after a '!', bytes that are sent as they are.
std::string messages_in(std::string_view script) {
  std::string bytes;
  for (std::string line : pieces_of(script, "\n")) {
    if (line.starts_with('!')) {
      bytes += line.substr(1);
      continue;
    }
    std::ranges::replace(line += ' ', ' ', '\0');
    bytes += concat(raw_bytes(std::array{static_cast<std::uint32_t>(line.size())}), line);
  }
  return bytes;
}

bool fuzz_protocol(std::string_view bytes) try {
  const std::vector<std::string_view> texts = files_in(bytes);
  const SmallInstance* small = small_instance_named(texts[0]);
  if (texts.size() != 2 || small == nullptr) return false;
  const Ends sockets = make_socket_pair();
  const std::string sent = messages_in(texts[1]);
  send(sockets.writing.number(), sent.data(), sent.size(), MSG_DONTWAIT);
  shutdown(sockets.writing.number(), SHUT_WR);

  const InstanceView view = small->challenge.array_views()->view(small->instance);
  resident::RoundTimer timer{sockets.reading.number(), Device::cpu};
  if (timer.await_loading(Seconds{10}, Progress::silent())) return false;
  timer.prepare(view, context());
  const resident::TimedRound round = timer.time(view, {}, context());
  require(round.answer.has_value() == (round.outcome == Outcome::answered), "only a finished round has an answer");
  for (const NamedArray& array : round.answer.value_or(Arrays{}).arrays)
    require(array.size() <= std::ranges::find(view.answer, array.name, &AnswerArray::name)->most, "an array fits");
  return round.answer.has_value();
} catch (const resident::Breakdown&) {
  return false;
}

template <class T>
std::vector<T> numbers_in(std::istream& words) {
  std::vector<T> numbers;
  for (std::string word; words >> word;) numbers.push_back(parse_number<T>(word).value_or(T{}));
  return numbers;
}

/// Each line is an array of the answer: its name, its type and its elements.
bool fuzz_answer(std::string_view bytes) {
  const std::vector<std::string_view> texts = files_in(bytes);
  const SmallInstance* small = small_instance_named(texts[0]);
  if (texts.size() != 2 || small == nullptr) return false;
  Arrays answer;
  for (const std::string& line : pieces_of(texts[1], "\n")) {
    std::istringstream words{line};
    std::string name;
    std::string type;
    words >> name >> type;
    const auto add_if_named = [&]<class... T>(T...) {
      ((type == name_of(element_of<T>) ? answer.add(name, numbers_in<T>(words)) : void()), ...);
    };
    add_if_named(std::uint8_t{}, std::int32_t{}, std::uint32_t{}, std::int64_t{}, std::uint64_t{}, float{}, double{});
  }
  const AnySolution solution = small->challenge.array_views()->to_solution(small->instance, answer);
  static_cast<void>(small->challenge.hash_solution(solution, context()));
  return small->challenge.verify(small->instance, solution, Seed{}, context()).valid();
}

const Registration protocol_target{"resident-protocol", fuzz_protocol};
const Registration answer_target{"resident-answer", fuzz_answer};

}  // namespace
}  // namespace seedjudge::fuzz
