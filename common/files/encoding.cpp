#include "common/files/encoding.hpp"

#include <rapidjson/encodedstream.h>

#include <array>

#include "common/error.hpp"
#include "common/files/archive.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

/// An output stream for RapidJSON, whose own StringBuffer adds to a null pointer.
struct StringSink {
  using Ch = char;
  void Put(char letter) const { text += letter; }  // NOLINT(readability-identifier-naming)

  std::string& text;
};

/// Names what people give by mistake, so that they are not told of a bad number on line 1.
void refuse_other_format(std::string_view bytes, std::string_view file) {
  constexpr std::string_view web_page = "a web page, as a failed download leaves; fetch the file itself";
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 19> formats{
      {{"PK\x03\x04", "a zip archive or a workbook, or NumPy's .npz; unpack it, or save it as text"},
       {"\xd0\xcf\x11\xe0", "an Office document; save it as text"},
       {"{\\rtf", "rich text (RTF); save it as plain text"},
       {"%PDF-", "a PDF document"},
       {"7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
       {"Rar!\x1a", "a RAR archive; unpack it first"},
       {"\x04\x22\x4d\x18", "packed with lz4; unpack it first"},
       {"LZIP\x01", "packed with lzip; unpack it first"},
       {"\x1f\x9d", "packed with compress; unpack it first"},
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
    throw format_error(ErrorCode::wrong_format, file, "this is still packed; unpack it first");
}

}  // namespace

std::string_view text_in(std::string_view bytes, std::string& decoded, std::string_view file) {
  refuse_other_format(bytes, file);
  // RapidJSON's stream knows the encodings. ICU would tie the program to one release of a shared library.
  rapidjson::MemoryStream source{bytes.data(), bytes.size()};
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> text{source};
  if (text.GetType() == rapidjson::kUTF8) return bytes.substr(text.HasBOM() ? 3 : 0);
  decoded.clear();
  StringSink utf8{decoded};
  bool sound = true;
  while (sound && text.Peek() != 0)
    sound = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(text, utf8);
  if (!sound || source.Tell() != bytes.size())
    throw format_error(ErrorCode::bad_encoding, file, "this is binary, or damaged UTF-16");
  return decoded;
}

}  // namespace seedjudge
