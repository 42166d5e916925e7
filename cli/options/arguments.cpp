#include "cli/options/arguments.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

namespace po = boost::program_options;

std::vector<po::option> tokenize(const std::vector<std::string>& words, std::span<const Option> options) {
  po::options_description described;
  std::vector<std::string> known;
  for (const Option& option : options) {
    const std::string names = option.letter == 0 ? option.name : formatted("{},{}", option.name, option.letter);
    if (option.value_name.empty())
      described.add_options()(names.c_str(), "");
    else
      described.add_options()(names.c_str(), po::value<std::string>());
    known.push_back("--" + option.name);
  }
  // Abbreviations are refused, because one that works today would break when an option is added.
  constexpr int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser{words}.options(described).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string typed = error.get_option_name();
    throw InputError{ErrorCode::unknown_option, unknown_name("option", typed.substr(0, typed.find('=')), known)};
  } catch (const po::error& error) {
    const bool lacks_value = dynamic_cast<const po::invalid_syntax*>(&error) != nullptr;
    throw InputError{lacks_value ? ErrorCode::missing_argument : ErrorCode::bad_input, error.what()};
  }
}

}  // namespace

std::string Option::synopsis() const {
  return formatted("{}--{} {}", letter == 0 ? "" : formatted("-{}, ", letter), name, value_name);
}

Arguments::Arguments(const std::vector<std::string>& words, std::span<const Option> options) {
  for (const po::option& given : tokenize(words, options)) {
    const std::string value = given.value.empty() ? "" : given.value.front();
    const auto option = std::ranges::find(options, given.string_key, &Option::name);
    if (option == options.end()) {
      operands_.push_back(value);
      continue;
    }
    if (!option->value_name.empty()) {
      if (has(option->name) && !option->repeatable)
        throw InputError{ErrorCode::duplicate, formatted("--{} is given twice", option->name)};
      // If the value was forgotten, Boost has taken the next option for it.
      if (value.starts_with("--") && given.original_tokens.size() > 1)
        throw InputError{ErrorCode::missing_argument,
                         formatted("--{} needs a value, but {} follows it", option->name, quote(value))};
    }
    values_[option->name].push_back(value);
  }
}

void Arguments::refuse_operands() const {
  if (!operands_.empty())
    throw InputError{ErrorCode::unexpected_argument, formatted("unexpected {}", quote(operands_.front()))};
}

std::optional<std::string> Arguments::value(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  return values_.at(option).front();
}

std::vector<std::string> Arguments::values(const std::string& option) const {
  return has(option) ? values_.at(option) : std::vector<std::string>{};
}

}  // namespace seedjudge::cli
