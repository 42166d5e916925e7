#include "arena/sandbox/needs/run_path.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {
namespace {

/// Reads a struct at `offset`. Whatever lies past the end of the file reads as zeros.
template <class Record>
Record record_at(std::ifstream& file, std::uint64_t offset) {
  Record record{};
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(&record), sizeof record);
  return record;
}

std::string run_path_text(std::ifstream& file) {
  constexpr std::size_t most_entries = 1024;
  constexpr std::size_t longest_text = 4096;
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return {};
  const auto section = [&](std::size_t index) {
    return record_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  std::size_t index = 0;
  while (index < header.e_shnum && section(index).sh_type != SHT_DYNAMIC && file.good()) ++index;
  if (index == header.e_shnum || !file.good()) return {};
  const Elf64_Shdr dynamic = section(index);
  for (std::size_t place = 0; place < most_entries; ++place) {
    const auto entry = record_at<Elf64_Dyn>(file, dynamic.sh_offset + place * sizeof(Elf64_Dyn));
    if (entry.d_tag == DT_NULL) break;
    if (entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH) continue;
    const auto text =
        record_at<std::array<char, longest_text>>(file, section(dynamic.sh_link).sh_offset + entry.d_un.d_val);
    return {text.begin(), std::ranges::find(text, '\0')};
  }
  return {};
}

}  // namespace

std::vector<std::filesystem::path> run_path_of(const std::filesystem::path& binary) {
  std::ifstream file{binary, std::ios::binary};
  std::vector<std::filesystem::path> folders;
  for (std::string folder : pieces_of(run_path_text(file), ":")) {
    for (const std::string_view origin : {"$ORIGIN", "${ORIGIN}"})
      if (folder.starts_with(origin)) folder.replace(0, origin.size(), binary.parent_path());
    folders.emplace_back(folder);
  }
  return folders;
}

}  // namespace seedjudge::sandbox
