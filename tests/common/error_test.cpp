#include "common/error.hpp"

#include <fstream>
#include <new>

#include "tests/support/errors.hpp"

namespace seedjudge::test {
namespace {

TEST(ErrorCodes, AreThoseOfTheManualInItsOrder) {
  std::ifstream page{"docs/errors.md"};
  std::vector<std::string> documented;
  for (std::string line; std::getline(page, line);)
    if (line.starts_with("| `")) documented.push_back(line.substr(3, line.find('`', 3) - 3));

  EXPECT_EQ(documented, std::vector<std::string>(code_names().begin(), code_names().end()));
}

TEST(ErrorCodes, AreFoundByTheirNames) {
  EXPECT_EQ(code_name(ErrorCode::no_gpu), "no_gpu");
  EXPECT_EQ(code_named("cannot_store"), ErrorCode::cannot_store);
  EXPECT_EQ(code_named("of_a_later_release"), std::nullopt);
}

TEST(Errors, HaveAGeneralCodeIfGivenOnlyAMessage) {
  EXPECT_EQ(InputError{"text"}.code, ErrorCode::bad_input);
  EXPECT_EQ(FormatError{"text"}.code, ErrorCode::bad_format);
  EXPECT_EQ(SolverError{"text"}.code, ErrorCode::solver_failed);
  EXPECT_EQ(MachineError{"text"}.code, ErrorCode::machine_fault);
}

/// What a parent process catches as a `Kind` if its child has thrown `sent`.
template <class Kind, class Sent>
Kind passed_on(const Sent& sent) try {
  try {
    throw Sent{sent};
  } catch (const std::exception&) {
    throw_encoded_error(encode_current_error());
  }
} catch (const Kind& received) {
  return received;
}

TEST(Errors, KeepTheirKindCodeAndPlaceOnTheWayFromAChildProcess) {
  const auto format = passed_on<FormatError>(format_error(ErrorCode::bad_number, "a\nb", "no", 7));
  EXPECT_EQ(std::tie(format.code, format.file, format.line), std::tuple(ErrorCode::bad_number, "a\nb", 7U));
  EXPECT_STREQ(format.what(), "a\nb, line 7: no");
  EXPECT_EQ(passed_on<InputError>(InputError{ErrorCode::in_use, ""}).code, ErrorCode::in_use);
  EXPECT_EQ(passed_on<SolverError>(SolverError{ErrorCode::time_limit, ""}).code, ErrorCode::time_limit);
  EXPECT_EQ(passed_on<MachineError>(std::bad_alloc{}).code, ErrorCode::out_of_memory);
  EXPECT_EQ(passed_on<MachineError>(std::logic_error{"x"}).code, ErrorCode::internal_error);
}

TEST(Errors, FromAChildProcessThatSaidNothingWholeAreItsFailure) {
  for (const char* encoded : {"", "input", "garbage"})
    EXPECT_TRUE(
        matches(error_of<MachineError>([&] { throw_encoded_error(encoded); }), because(ErrorCode::process_failed)));
}

}  // namespace
}  // namespace seedjudge::test
