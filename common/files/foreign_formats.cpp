#include "common/files/foreign_formats.hpp"

#include <array>
#include <utility>

#include "common/error.hpp"
#include "common/files/archive.hpp"
#include "common/text/format.hpp"

namespace seedjudge {

void blame_foreign_format(std::string_view bytes, std::string_view file) {
  constexpr std::string_view web_page = "a web page, as a failed download leaves; fetch the file itself";
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 19> formats{
      {{"PK\x03\x04", "a zip archive or a workbook, or NumPy's .npz; extract it, or save it as text"},
       {"\xd0\xcf\x11\xe0", "an Office document; save it as text"},
       {"{\\rtf", "rich text (RTF); save it as plain text"},
       {"%PDF-", "a PDF document"},
       {"7z\xbc\xaf", "a 7-Zip archive; extract it first"},
       {"Rar!\x1a", "a RAR archive; extract it first"},
       {"\x04\x22\x4d\x18", "compressed with lz4; decompress it first"},
       {"LZIP\x01", "compressed with lzip; decompress it first"},
       {"\x1f\x9d", "compressed as .Z; decompress it first"},
       {"\x93NUMPY", "a NumPy array (.npy); save it as text"},
       {"\x80\x04\x95", "a Python pickle; save it as text"},
       {"\x80\x05\x95", "a Python pickle; save it as text"},
       {"MATLAB ", "a MATLAB file (.mat); save it as text, such as Matrix Market"},
       {"\x89HDF", "an HDF5 file; save it as text"},
       {"\x89SJM", "a binary matrix (.sjm), where text was expected"},
       {"<!DOCTYPE html", web_page},
       {"<!doctype html", web_page},
       {"<html", web_page},
       {"version https://git-lfs", "a Git LFS pointer; run git lfs pull"}}};
  for (const auto& [start, format] : formats)
    if (bytes.starts_with(start)) throw format_error(ErrorCode::wrong_format, file, formatted("this is {}", format));
  if (compression_of(bytes) != Compression::none || is_tar(bytes))
    throw format_error(ErrorCode::wrong_format, file, "this is still compressed or archived; extract it first");
}

}  // namespace seedjudge
