#include "common/error.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

#define SEEDJUDGE_NAME(name) std::string_view{#name},
constexpr std::array all_code_names{SEEDJUDGE_ERROR_CODES(SEEDJUDGE_NAME)};
#undef SEEDJUDGE_NAME

/// A zero byte separates the fields, because no path or message can hold one.
std::string encoded_as(std::string_view kind, const Error& error) {
  return formatted("{1}{0}{2}{0}{3}{0}{4}{0}{5}", '\0', kind, code_name(error.code), error.file, error.line,
                   error.what());
}

}  // namespace

std::string_view code_name(ErrorCode code) { return all_code_names.at(static_cast<std::size_t>(code)); }

std::optional<ErrorCode> code_named(std::string_view name) {
  const auto* found = std::ranges::find(all_code_names, name);
  if (found == all_code_names.end()) return std::nullopt;
  return static_cast<ErrorCode>(found - all_code_names.begin());
}

std::span<const std::string_view> code_names() { return all_code_names; }

Error::Error(ErrorCode error_code, const std::string& message, std::string_view in_file, std::size_t at_line)
    : runtime_error{message}, code{error_code}, file{in_file}, line{at_line} {}

Error::Error(const Error& cause, const std::string& message) : Error{cause.code, message, cause.file, cause.line} {}

FormatError format_error(ErrorCode code, std::string_view file, std::string_view cause, std::size_t line) {
  return {code, line == 0 ? formatted("{}: {}", file, cause) : formatted("{}, line {}: {}", file, line, cause), file,
          line};
}

void rethrow_as_error() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw MachineError{ErrorCode::out_of_memory, "out of memory"};
  } catch (const std::exception& error) {
    throw MachineError{ErrorCode::internal_error, formatted("internal error: {}", error.what())};
  }
}

std::string encode_current_error() {
  try {
    rethrow_as_error();
  } catch (const FormatError& error) {
    return encoded_as("format", error);
  } catch (const InputError& error) {
    return encoded_as("input", error);
  } catch (const SolverError& error) {
    return encoded_as("solver", error);
  } catch (const Error& error) {
    return encoded_as("machine", error);
  }
}

void throw_encoded_error(std::string_view encoded) {
  const auto take_field = [&encoded] {
    const std::string_view field = encoded.substr(0, encoded.find('\0'));
    encoded.remove_prefix(std::min(field.size() + 1, encoded.size()));
    return field;
  };
  const std::string_view kind = take_field();
  const auto code = code_named(take_field());
  const std::string_view file = take_field();
  const auto line = parse_number<std::size_t>(take_field());
  if (!code || !line) throw MachineError{ErrorCode::process_failed, "a child process failed without saying why"};

  const std::string message{encoded};
  if (kind == "format") throw FormatError{*code, message, file, *line};
  if (kind == "input") throw InputError{*code, message, file, *line};
  if (kind == "solver") throw SolverError{*code, message, file, *line};
  throw MachineError{*code, message, file, *line};
}

}  // namespace seedjudge
