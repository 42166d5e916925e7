#include "arena/resident/file_views.hpp"

#include <fstream>
#include <iterator>

#include "common/files/temporary_folder.hpp"
#include "common/output_file.hpp"

namespace seedjudge::resident {
namespace {

/// A temporary file through which one array passes.
class ArrayFile {
 public:
  ArrayFile(std::string array, const std::string& file) : array_{std::move(array)}, path_{folder_.path() / file} {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Context context() { return {threads_}; }

  void write(const Arrays& arrays) const { write_file(path_, raw_bytes(arrays.integers<std::uint8_t>(array_))); }
  [[nodiscard]] Arrays read() const {
    std::ifstream file{path_, std::ios::binary};
    Arrays arrays;
    arrays.add(array_, std::vector<std::uint8_t>(std::istreambuf_iterator<char>{file}, {}));
    return arrays;
  }

 private:
  std::string array_;
  TemporaryFolder folder_;
  std::filesystem::path path_;
  ThreadPool threads_{1};
};

}  // namespace

InstanceView FileViews::view(const AnyInstance& instance) const {
  constexpr std::uint64_t largest_solution = std::uint64_t{4} << 30;
  ArrayFile file{"instance", "instance.txt"};
  challenge_.write_instance(instance, file.path(), file.context());
  return {file.read(), {{"solution", Element::u8, largest_solution}}};
}

AnySolution FileViews::to_solution(const AnyInstance& instance, const Arrays& answer) const {
  ArrayFile file{"solution", challenge_.compact_solution_name()};
  file.write(answer);
  return challenge_.read_solution(instance, file.path(), file.context());
}

AnyInstance FileViews::to_instance(const Arrays& data) const {
  ArrayFile file{"instance", "instance.txt"};
  file.write(data);
  return challenge_.load(Settings{}.completed(challenge_.info().input_keys, "track key"), {&file.path(), 1},
                         file.context());
}

Arrays FileViews::to_answer(const AnyInstance& /*instance*/, const AnySolution& solution) const {
  ArrayFile file{"solution", challenge_.compact_solution_name()};
  challenge_.write_solution(solution, file.path(), file.context());
  return file.read();
}

bool FileViews::preserves(const AnyInstance& instance) const try {
  ThreadPool threads{1};
  return challenge_.describe(to_instance(view(instance).data), {threads}).hash ==
         challenge_.describe(instance, {threads}).hash;
} catch (const InputError&) {
  return false;
}

}  // namespace seedjudge::resident
