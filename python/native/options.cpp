#include "python/native/options.hpp"

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "python/native/function_runner.hpp"

namespace seedjudge::python {

Options::Options(const nb::dict& given) {
  given_.reserve(given.size());
  for (const auto [key, value] : given)
    if (!value.is_none()) given_.emplace_back(nb::cast<std::string_view>(key), value);
}

nb::handle Options::operator[](std::string_view key) const {
  for (const auto& [name, value] : given_)
    if (name == key) return value;
  return {};
}

void Options::refuse(const char* key, std::string_view expected) const {
  throw InputError{ErrorCode::bad_value,
                   formatted("{} is {:.80}; it must be {}", key, nb::repr((*this)[key]).c_str(), expected)};
}

template <class T>
std::optional<T> Options::get(const char* key, std::string_view expected) const {
  const nb::handle given = (*this)[key];
  if (!given) return std::nullopt;
  T value{};
  if (!nb::try_cast(given, value)) refuse(key, expected);
  return value;
}

bool Options::flag(const char* key, bool fallback) const { return get<bool>(key, "True or False").value_or(fallback); }
std::optional<std::string> Options::text(const char* key) const { return get<std::string>(key, "a string"); }
std::optional<Path> Options::path(const char* key) const { return get<Path>(key, "a path"); }

std::vector<Path> Options::paths(const char* key) const {
  const nb::handle given = (*this)[key];
  if (!given) return {};
  if (Path only; nb::try_cast(given, only)) return {only};
  return get<std::vector<Path>>(key, "a path or a list of paths").value();
}

std::optional<std::uint64_t> Options::count(const char* key, std::uint64_t least, std::uint64_t most) const {
  const nb::handle given = (*this)[key];
  if (!given) return std::nullopt;
  std::uint64_t value = 0;
  if (PyIndex_Check(given.ptr()) == 0 || !nb::try_cast(given, value) || value < least || value > most)
    refuse(key, formatted("a whole number from {} to {}", least, most));
  return value;
}

std::optional<double> Options::number(const char* key, double least, double most) const {
  const auto value = get<double>(key, "a number");
  // The test is positive, so that NaN fails it.
  if (value && !(*value >= least && *value <= most)) refuse(key, formatted("from {} to {}", least, most));
  return value;
}

std::optional<std::uint64_t> Options::size(const char* key) const {
  constexpr std::uint64_t most = std::uint64_t{1} << 50;
  const nb::handle given = (*this)[key];
  if (!given || !nb::isinstance<nb::str>(given)) return count(key, 1, most);
  const auto bytes = parse_size(text(key).value(), most);
  if (!bytes) refuse(key, "a size such as '512M' or '4G', up to '1024T'");
  return static_cast<std::uint64_t>(*bytes);
}

std::optional<Seed> Options::seed(const char* key) const {
  const nb::handle given = (*this)[key];
  if (!given) return std::nullopt;
  if (PyIndex_Check(given.ptr()) != 0) return Seed::from_text(nb::str(given).c_str());
  return Seed::from_text(get<std::string>(key, "a string or a whole number").value());
}

std::optional<Device> Options::device() const {
  const std::string name = lower_case(text("device").value_or("auto"));
  if (name == "auto") return std::nullopt;
  for (const Device device : {Device::cpu, Device::gpu})
    if (name == name_of(device)) return device;
  throw InputError{ErrorCode::unknown_choice,
                   unknown_name("device", name, std::vector<std::string>{"auto", "cpu", "gpu"})};
}

Recount Options::recount() const {
  const nb::handle given = (*this)["recount"];
  if (!given) return {};
  return given.equal(nb::str("all")) ? Recount::all() : Recount::sample_of(count("recount", 1, UINT64_MAX).value());
}

Settings Options::with_pairs(Settings settings, const char* key) const {
  if (const nb::handle pairs = (*this)[key])
    for (const auto [name, value] : nb::cast<nb::dict>(pairs))
      settings.add(nb::cast<std::string>(name), nb::cast<std::string>(value));
  return settings;
}

Settings Options::track() const { return with_pairs(Settings::parse(text("track").value_or("")), "keys"); }

InstanceRequest Options::instance(const AnyChallenge& challenge) const {
  return {challenge, track(), seed("seed"), count("nonce", 0, UINT64_MAX), paths("inputs")};
}

SolverRequest Options::solver() const {
  constexpr unsigned most_processes = 1 << 20;
  SolverRequest request{.settings = with_pairs({}, "settings"),
                        .command = text("command"),
                        .binary_files = flag("binary"),
                        .limits = {.memory = size("memory_limit")},
                        .isolation = {.sandboxed = flag("sandbox", /*fallback=*/true), .shared = paths("share")}};
  if (const auto name = get<Path>("solver", "a name, a folder or a function")) request.name = name->native();
  if (const auto seconds = number("time_limit", 1e-9, 1e9)) request.limits.time = Seconds{*seconds};
  if (const auto most = count("process_limit", 1, most_processes)) request.limits.processes = *most;
  if (const auto most = size("output_limit")) request.limits.output = *most;
  if (const nb::handle function = (*this)["function"]) use_function(request, function);
  return request;
}

nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace seedjudge::python
