#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/context.hpp"
#include "common/files/memory_file.hpp"

namespace seedjudge::fuzz {

/// Puts bytes through a parser and what follows it, and says whether they passed as good to the end.
using Target = std::function<bool(std::string_view)>;

std::map<std::string, Target>& targets();

/// A constant of this type adds a target, whose first inputs go in corpus/NAME/.
struct Registration {
  Registration(const std::string& name, Target target) { targets().emplace(name, std::move(target)); }
};

/// Bad input and a lack of memory are refusals. Any other exception is a finding, and passes on.
bool accepts(const Target& target, std::string_view bytes);

/// Makes a finding unless the claim holds.
void require(bool holds, const char* claim);

/// An input holds several files with a line "====" between them.
std::vector<std::string_view> files_in(std::string_view bytes);

struct FileOf : MemoryFile {
  explicit FileOf(std::string_view bytes) { append(bytes); }
};

/// For a reader that needs a name. The file is in a folder of this process, and the next call may replace it.
std::filesystem::path named_file(const std::filesystem::path& name, std::string_view bytes);

/// One thread, so that a run repeats.
const Context& context();

}  // namespace seedjudge::fuzz
