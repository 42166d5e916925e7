#include "common/files/encoding.hpp"

#include <rapidjson/encodedstream.h>

#include "common/error.hpp"

namespace seedjudge {
namespace {

/// An output stream for RapidJSON. Its own StringBuffer does arithmetic on a null pointer, which is undefined.
struct StringSink {
  using Ch = char;
  void Put(char letter) const { text += letter; }  // NOLINT(readability-identifier-naming)

  std::string& text;
};

}  // namespace

std::string_view text_in(std::string_view bytes, std::string& decoded, std::string_view file) {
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
