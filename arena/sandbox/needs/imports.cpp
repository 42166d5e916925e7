#include "arena/sandbox/needs/imports.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "arena/sandbox/needs/environments.hpp"
#include "arena/sandbox/needs/shell_syntax.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {
namespace {

/// The items of each list are separated by spaces.
struct Language {
  std::string_view extensions;
  std::string_view interpreters;
  /// The opening and closing delimiters of each kind of comment. The first that matches is used.
  std::vector<std::pair<std::string_view, std::string_view>> comments;
  std::string_view loaders_of_texts;  ///< As in require("helper").
  std::string_view loaders_of_words;  ///< As in `use Helper`.
  std::string_view module_endings;    ///< What the runtime may add to a module's name.
};

const std::vector<Language>& languages() {
  constexpr std::pair<std::string_view, std::string_view> after_the_end{"\n__END__", {"\0", 1}};
  static const std::vector<Language> known{
      {".py", "python pypy uv", {{"#", "\n"}, {R"(""")", R"(""")"}, {"'''", "'''"}}},
      {".js .mjs .cjs", "node", {{"//", "\n"}, {"/*", "*/"}}, "require import from", "", ".js .mjs .cjs /index.js"},
      {".rb", "ruby", {{"#", "\n"}, {"\n=begin", "\n=end"}, after_the_end}, "require require_relative", "", ".rb"},
      {".pl .pm", "perl", {{"#", "\n"}, {"\n=", "\n=cut"}, after_the_end}, "parent base", "use require", ".pm"},
      {".lua", "lua", {{"--[[", "]]"}, {"--", "\n"}}, "require", "", ".lua /init.lua"},
      {".jl", "julia", {{"#=", "=#"}, {"#", "\n"}, {R"(""")", R"(""")"}}, "", "using import", ".jl"},
      {".R .awk", "Rscript awk gawk", {{"#", "\n"}}},
      {".php", "php", {{"#", "\n"}, {"//", "\n"}, {"/*", "*/"}}},
      {".cu .ptx", "", {{"//", "\n"}, {"/*", "*/"}}}};
  return known;
}

const Language& python() { return languages().front(); }

bool is_listed(std::string_view word, std::string_view list) {
  return !word.empty() && formatted(" {} ", list).find(formatted(" {} ", word)) != std::string::npos;
}

/// Null for the shell. A program's path and version do not matter, so "/usr/bin/python3.12" is Python.
const Language* language_run_by(std::string_view program) {
  program.remove_prefix(program.rfind('/') + 1);
  const std::string_view name = program.substr(0, program.find_first_of("0123456789."));
  for (const Language& language : languages())
    if (is_listed(name, language.interpreters)) return &language;
  return nullptr;
}

const Language* language_of(const std::filesystem::path& name, std::string_view script) {
  for (const Language& language : languages())
    if (is_listed(name.extension().native(), language.extensions)) return &language;
  if (script.starts_with("#!"))
    for (const std::string& word : pieces_of(script.substr(0, script.find('\n')), "#! \t\r"))
      if (const Language* language = language_run_by(word)) return language;
  return nullptr;
}

struct Token {
  enum class Kind { word, text, sign };

  Kind kind;
  std::string_view spelling;

  [[nodiscard]] bool is(std::string_view code) const { return kind != Kind::text && spelling == code; }
};

/// The length of the comment that `rest` starts with, or 0. The newline that ends a line comment is not counted.
std::size_t comment_length(std::string_view rest, const Language& language) {
  for (const auto& [opening, closing] : language.comments) {
    if (!rest.starts_with(opening)) continue;
    const std::size_t end = rest.find(closing, opening.size());
    if (end == std::string_view::npos) return rest.size();
    return closing == "\n" ? end : end + closing.size();
  }
  return 0;
}

/// The length of the string literal that `rest` starts with, without its quotes. It stops at the end of the line, so a
/// stray quote in a regular expression affects only one line.
std::size_t text_length(std::string_view rest) {
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest.front() && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
  return std::min(end, rest.size()) - 1;
}

std::size_t word_length(std::string_view rest) {
  constexpr unsigned char first_beyond_ascii = 0x80;
  std::size_t end = 0;
  for (; end < rest.size(); ++end) {
    const auto letter = static_cast<unsigned char>(rest[end]);
    if (rest.substr(end).starts_with("::"))
      ++end;
    else if (std::isalnum(letter) == 0 && letter != '_' && letter != '.' && letter < first_beyond_ascii)
      break;
  }
  return end;
}

std::vector<Token> tokens_of(std::string_view rest, const Language& language) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
  std::vector<Token> tokens;
  for (std::size_t length = 0; !rest.empty(); rest.remove_prefix(std::min(length, rest.size()))) {
    if (length = comment_length(rest, language); length > 0) continue;
    if (rest.front() == '"' || rest.front() == '\'' || rest.front() == '`') {
      tokens.push_back({Token::Kind::text, rest.substr(1, text_length(rest))});
      length = tokens.back().spelling.size() + 2;
    } else if (length = word_length(rest); length > 0) {
      tokens.push_back({Token::Kind::word, rest.substr(0, length)});
    } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      length = rest.find('\n') + 1;
    } else {
      length = 1;
      if (!trim(rest.substr(0, 1)).empty() || rest.front() == '\n')
        tokens.push_back({Token::Kind::sign, rest.substr(0, 1)});
    }
  }
  return tokens;
}

/// "a/b" for "a.b" and "a::b". A name that is a path already stays as it is.
std::string path_of_module(std::string_view name) {
  if (name.find('/') != std::string_view::npos) return std::string{name};
  std::string path;
  for (const std::string& part : pieces_of(name, ".:")) path += formatted("{}{}", path.empty() ? "" : "/", part);
  return path;
}

/// The first argument of a call, with or without parentheses.
Token argument_in(std::span<const Token> call) {
  const std::size_t place = call.size() > 1 && call[1].is("(") ? 2 : 1;
  return place < call.size() ? call[place] : Token{Token::Kind::sign, ""};
}

/// Whether a text, such as one for os.system, reads as a command and not as a sentence.
bool is_command(std::string_view text) {
  const std::size_t space = text.find(' ');
  const std::string_view program = text.substr(0, space);
  return space != std::string_view::npos &&
         (program.find('/') != std::string_view::npos || language_run_by(program) != nullptr ||
          is_listed(program, "java nvcc mpirun timeout exec env sh bash"));
}

class Reader {
 public:
  void read(std::string_view script, const Language& language) {
    const std::vector<Token> tokens = tokens_of(script, language);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].kind == Token::Kind::text) read_text(tokens[i].spelling);
      if (tokens[i].kind == Token::Kind::word) read_loading(std::span{tokens}.subspan(i), language);
    }
    if (&language == &python()) read_python_imports(tokens);
  }

  /// Reads one line at a time, so that a stray quote in a here-document affects only its own line.
  void read_shell(std::string_view script) {
    for (const std::string& line : shell_code_lines(script)) {
      const std::vector<Words> commands = shell_commands(line);
      if (!commands.empty() && is_listed(commands.front().front(), "import from"))
        read_python_imports(tokens_of(line, python()));
      else
        for (const Words& command : commands)
          if (!only_prints(command)) read_command(variables_.expand(command));
    }
  }

  Imports found;

 private:
  void read_text(std::string_view text) {
    found.files.emplace(text);
    if (is_command(text)) read_command(shell_words(text));
  }

  void read_command(const Words& words) {
    found.environments.merge(managed_environments(words));
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      const std::string_view option = i > 0 ? std::string_view{words[i - 1]} : "";
      if (option == ">") continue;
      if (option == "-m") add_module(word);
      if (option == "-c") read_python_imports(tokens_of(word, python()));
      found.files.insert(word);
      if (!entered_.empty()) found.files.insert(entered_ / word);
      if (option == "cd" && word.size() <= longest_name) entered_ = word;
      const bool holds_command = option == "-c" || word.find("$(") != std::string::npos;
      for (const std::string& piece : pieces_of(word, holds_command ? "=: ;()" : "=:"))
        found.files.insert(piece == word || piece.find('/') != std::string::npos ? piece : "./" + piece);
    }
  }

  void read_loading(std::span<const Token> call, const Language& language) {
    const Token module = argument_in(call);
    const bool is_text = module.kind == Token::Kind::text;
    if (!is_listed(call.front().spelling, is_text ? language.loaders_of_texts : language.loaders_of_words)) return;
    for (const std::string& ending : pieces_of(language.module_endings, " "))
      found.files.insert(path_of_module(module.spelling) + ending);
  }

  void read_python_imports(std::span<const Token> tokens) {
    bool computes_names = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string_view word = tokens[i].spelling;
      if (word == "-m" && i + 2 < tokens.size() && tokens[i + 2].kind == Token::Kind::text)
        add_module(tokens[i + 2].spelling);
      if (tokens[i].kind != Token::Kind::word) continue;
      found.extends_module_path |= word.starts_with("sys.path");
      if (word == "import") {
        // The statement is either `from PACKAGE import ...` or a plain `import ...`.
        const bool has_package = i >= 2 && tokens[i - 2].is("from");
        i += read_import_list(has_package ? tokens[i - 1].spelling : "", tokens.subspan(i + 1));
      } else if (is_listed(word.substr(word.rfind('.') + 1), "import_module __import__ run_module")) {
        const Token name = argument_in(tokens.subspan(i));
        if (name.kind == Token::Kind::text) add_module(name.spelling);
        computes_names |= name.kind == Token::Kind::word;
      }
    }
    // If the script computes a module's name, any of its string literals may be that name.
    if (computes_names)
      for (const Token& token : tokens)
        if (token.kind == Token::Kind::text) add_module(token.spelling);
  }

  /// Returns the number of tokens that it consumed.
  std::size_t read_import_list(std::string_view package, std::span<const Token> list) {
    add_module(package);
    const bool in_brackets = !list.empty() && list.front().is("(");
    std::size_t i = 0;
    for (; i < list.size() && !(in_brackets ? list[i].is(")") : list[i].is("\n") || list[i].is(";")); ++i)
      if (list[i].kind == Token::Kind::word && !list[i].is("as") && (i == 0 || !list[i - 1].is("as")))
        add_module(formatted("{}{}{}", package.substr(0, longest_name), package.empty() ? "" : ".", list[i].spelling));
    return i;
  }

  /// Relative imports are skipped: they stay within their package, all of which is shared anyway.
  void add_module(std::string_view name) {
    if (!name.empty() && !name.starts_with('.') && name.find('/') == std::string_view::npos)
      found.modules.insert(path_of_module(name));
  }

  static constexpr std::size_t longest_name = 255;

  ShellVariables variables_;
  std::filesystem::path entered_;  ///< The folder of the last `cd`.
};

}  // namespace

Imports imports_of(const std::filesystem::path& name, std::string_view script) {
  Reader reader;
  std::string lines{script};
  if (script.find('\n') == std::string_view::npos) std::ranges::replace(lines, '\r', '\n');
  if (const Language* language = language_of(name, lines))
    reader.read(lines, *language);
  else
    reader.read_shell(script);
  return std::move(reader.found);
}

bool is_shell_script(const std::filesystem::path& name, std::string_view script) {
  return (name.extension() == ".sh" || script.starts_with("#!")) && language_of(name, script) == nullptr;
}

}  // namespace seedjudge::sandbox
