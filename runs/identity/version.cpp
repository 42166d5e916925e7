#include "runs/identity/version.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "challenges/registry.hpp"
#include "common/hashing/sha256.hpp"
#include "common/system/compiler.hpp"

namespace seedjudge::runs {
namespace {

bool may_have_linked_solvers = true;

std::string_view build_id_among(std::string_view notes, std::size_t alignment) {
  const auto padded = [&](std::size_t bytes) { return divide_up(bytes, alignment) * alignment; };
  while (notes.size() >= sizeof(Elf64_Nhdr)) {
    Elf64_Nhdr note{};
    std::memcpy(&note, notes.data(), sizeof note);
    notes.remove_prefix(std::min(notes.size(), padded(sizeof note + note.n_namesz)));
    if (note.n_type == NT_GNU_BUILD_ID) return notes.substr(0, note.n_descsz);
    notes.remove_prefix(std::min(notes.size(), padded(note.n_descsz)));
  }
  return {};
}

}  // namespace

const char* program_version() { return SEEDJUDGE_VERSION; }

Fact build_fact() {
  constexpr std::size_t digits = 12;
  Sha256 hash;
  const auto add_program = [](dl_phdr_info* program, std::size_t, void* sum) {
    const std::span segments{program->dlpi_phdr, program->dlpi_phnum};
    const auto holds_this_code = [place = reinterpret_cast<std::uintptr_t>(&build_id_among) -
                                          program->dlpi_addr](const auto& segment) {
      return segment.p_type == PT_LOAD && place - segment.p_vaddr < segment.p_memsz;
    };
    // That is the program, unless we are part of a shared object, as in Python.
    if (std::ranges::none_of(segments, holds_this_code)) return 0;
    for (const auto& segment : segments) {
      if (segment.p_type != PT_NOTE) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      const auto* notes = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
      static_cast<Sha256*>(sum)->add_text(build_id_among({notes, segment.p_memsz}, segment.p_align));
    }
    return 1;
  };
  dl_iterate_phdr(add_program, &hash);
  return {"build", hash.finish().hex().substr(0, digits)};
}

void declare_no_linked_solvers() noexcept { may_have_linked_solvers = false; }

bool has_only_built_in_solvers() { return !may_have_linked_solvers; }

bool is_frozen(std::string_view solver) {
  return !may_have_linked_solvers && (solver == "reference" || solver == "greedy");
}

bool outlives_a_build(const Job& job) {
  if (is_frozen(job.solver)) return true;
  if (may_have_linked_solvers || job.folder_scoring || job.kind != JobKind::sharded) return false;
  const AnyChallenge& challenge = find_challenge(job.challenge);
  return challenge.is_sharded() && challenge.is_recounted();
}

}  // namespace seedjudge::runs
