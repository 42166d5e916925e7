#include "contest/http/url.hpp"

#include <curl/curl.h>

#include <memory>

namespace seedjudge::contest {
namespace {

std::unique_ptr<char, decltype(&curl_free)> owned(char* text) {
  if (text == nullptr) throw std::bad_alloc{};
  return {text, curl_free};
}

}  // namespace

// libcurl takes a length of zero to mean that the text ends at a null byte.

std::string url_encoded(std::string_view text) {
  return text.empty() ? "" : owned(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size()))).get();
}

std::string url_decoded(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const auto decoded = owned(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size));
  return {decoded.get(), static_cast<std::size_t>(size)};
}

}  // namespace seedjudge::contest
