#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Pages are built from these alone. Text is escaped on its way in, and nothing takes raw markup, so no user's
// text can become a tag. They need no script and no style attribute.
namespace seedjudge::pages {

/// The name of a tag or attribute. It must be a constant, so it never comes from a user.
struct Name {
  consteval Name(const char* constant) : text{constant} {}
  std::string_view text;
};

/// The value is escaped, but a link is not vetted: start it with a fixed path.
struct Attribute {
  Name name;
  std::string value;
};

class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html{std::string_view{text}} {}
  Html(const char* text) : Html{std::string_view{text}} {}

  Html& operator+=(const Html& more);
  [[nodiscard]] const std::string& markup() const { return markup_; }

 private:
  friend Html element(Name tag, const std::vector<Attribute>& attributes, const Html& content);

  std::string markup_;
};

inline Html operator+(Html first, const Html& second) { return first += second; }

Html element(Name tag, const std::vector<Attribute>& attributes, const Html& content);
inline Html element(Name tag, const Html& content) { return element(tag, {}, content); }
/// An element of one of the stylesheet's classes.
inline Html styled(Name tag, Name style, const Html& content) {
  return element(tag, {{"class", std::string{style.text}}}, content);
}

struct Column {
  std::string heading;
  bool numeric = false;
};

/// Where the screen is narrow, each row becomes a card of headings and values.
Html table(const std::vector<Column>& columns, const std::vector<std::vector<Html>>& rows);

/// A whole page. It holds the stylesheet itself, unless it is told where that is served.
std::string page(std::string_view title, const Html& body, std::optional<std::string_view> stylesheet_path = {});

/// Besides plain elements it has the classes `lead` (a subtitle), `note` (small print), `verdict` and `warning`
/// (boxed paragraphs), `good` and `bad` (coloured text), `hash` (breakable monospace) and `plots` (a grid of figures).
std::string_view stylesheet();

}  // namespace seedjudge::pages
