#include "common/error.hpp"
#include "common/text.hpp"
#include "contest/store/entrants.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::contest {
namespace {

TEST(ContestDatabase, RunsEachMigrationOnceAndAllOrNone) {
  const test::Scratch scratch;
  Database database{scratch / "db"};
  const std::vector scripts{"CREATE TABLE t (a); INSERT INTO t VALUES (1)", "UPDATE t SET a = a + 1",
                            "UPDATE t SET a = 100; nonsense"};
  database.migrate(std::span{scripts}.first(1));
  database.migrate(std::span{scripts}.first(2));
  database.migrate(std::span{scripts}.first(2));
  EXPECT_THROW(database.migrate(scripts), MachineError);
  EXPECT_EQ(database.number("SELECT a FROM t"), 2);
  EXPECT_EQ(database.number("PRAGMA user_version"), 2);
  EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { database.migrate(std::span{scripts}.first(1)); }),
                            test::because(ErrorCode::unsupported_version, "2", "1")));
}

TEST(ContestNames, AreAnyShortTextThatSteersNothing) {
  for (const char* name : {"Zo\xc3\xab", "<b>'; DROP TABLE entrants; --", "\xe6\x9d\x8e \xf0\x9f\x9a\x80"})
    EXPECT_EQ(checked_name("it", concat(' ', name, '\n')), name);
  const std::string reversed{'a', '\xe2', '\x80', '\xae', 'b'};
  for (const std::string& name : std::vector<std::string>{"", "a\nb", "a\x1b[2J", "a\xc2\x9b", "a\xff", reversed,
                                                          std::string{"a\0b", 3}, std::string(65, 'a')})
    EXPECT_THROW(checked_name("it", name), InputError) << quote(name);
}

}  // namespace
}  // namespace seedjudge::contest
