#include "tests/fuzz/targets/target.hpp"

#include <fstream>
#include <new>

#include "common/error.hpp"
#include "common/files/temporary_folder.hpp"

namespace seedjudge::fuzz {

std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

bool accepts(const Target& target, std::string_view bytes) {
  try {
    return target(bytes);
  } catch (const InputError&) {
  } catch (const MachineError&) {
  } catch (const std::bad_alloc&) {
  }
  return false;
}

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error{std::string{"it is not true that "} + claim};
}

std::vector<std::string_view> files_in(std::string_view bytes) {
  constexpr std::string_view divider = "\n====\n";
  std::vector<std::string_view> files;
  for (std::size_t end = 0; (end = bytes.find(divider)) != std::string_view::npos;) {
    files.push_back(bytes.substr(0, end));
    bytes.remove_prefix(end + divider.size());
  }
  files.push_back(bytes);
  return files;
}

std::filesystem::path named_file(const std::filesystem::path& name, std::string_view bytes) {
  static const TemporaryFolder folder;
  std::filesystem::path path = folder.path() / name;
  std::filesystem::create_directories(path.parent_path());
  // Some file systems wait for the disk when a file is written over.
  std::filesystem::remove(path);
  std::ofstream{path, std::ios::binary} << bytes;
  return path;
}

const Context& context() {
  static ThreadPool threads{1};
  static const Context one{threads};
  return one;
}

}  // namespace seedjudge::fuzz
