#include "runs/store/tar.hpp"

#include "common/error.hpp"
#include "common/files/archive.hpp"
#include "common/files/mapped_bytes.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"

namespace seedjudge::runs {

std::vector<TarMember> files_in_tar(const std::filesystem::path& archive) {
  const MappedBytes pages = map_file(archive);
  if (pages.bytes().empty()) return {};
  if (compression_of(pages.bytes()) != Compression::none)
    throw InputError{ErrorCode::wrong_format,
                     formatted("{} is compressed; decompress it to a plain .tar first", archive.native())};
  std::vector<TarMember> members;
  for (const TarFile& file : seedjudge::files_in_tar(pages.bytes(), archive.native()))
    members.push_back({std::filesystem::path{file.name}.lexically_normal(), {archive, file.offset, file.bytes}});
  return members;
}

void write_tar(const Bundle& bundle, const std::filesystem::path& archive) {
  OutputFile output{archive, OutputFile::Compress::never};
  ArchiveWriter tar;
  for (const auto& [name, extent] : bundle) {
    tar.start_file(name, extent.bytes);
    extent.read([&](std::string_view piece) { output.write(tar.write(piece)); });
  }
  output.write(tar.finish());
  output.commit();
}

}  // namespace seedjudge::runs
