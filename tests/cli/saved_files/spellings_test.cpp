#include "common/files/gzip.hpp"
#include "tests/cli/saved_files/readers.hpp"

namespace seedjudge::test {
namespace {

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char letter : text) result += letter == from ? to : std::string_view{&letter, 1};
  return result;
}

std::string as_utf16(const std::string& utf8, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : std::filesystem::path{utf8}.u16string())
    bytes += concat(static_cast<char>(big_endian ? unit >> 8 : unit), static_cast<char>(big_endian ? unit : unit >> 8));
  return bytes;
}

/// The reader's file as people, Windows and spreadsheets save it.
std::map<std::string, std::string> spellings_of(const Reader& reader) {
  const std::string& clean = reader.clean;
  const std::string mark = "\xef\xbb\xbf";
  const std::string windows = replaced(clean, '\n', "\r\n");
  std::string upper = clean;
  for (char& letter : upper) letter = std::toupper(static_cast<unsigned char>(letter));
  std::map<std::string, std::string> spellings{{"crlf", windows},
                                               {"cr", replaced(clean, '\n', "\r")},
                                               {"bom", mark + windows},
                                               {"utf16", as_utf16(mark + windows, false)},
                                               {"utf16_big_endian", as_utf16(mark + windows, true)},
                                               {"utf16_unmarked", as_utf16(windows, false)},
                                               {"tabs", replaced(clean, ' ', "\t")},
                                               {"padded", replaced(clean, '\n', " \t\t\n  ")},
                                               {"no_last_line_end", clean.substr(0, clean.size() - 1)},
                                               {"upper_case", upper},
                                               {"blank_rows", replaced(clean, '\n', "\n\t\n")},
                                               {"blank_rows_around", concat("\n\n", clean, "\n\n")},
                                               {"title", "My first try\n" + clean},
                                               {"commas", replaced(clean, ' ', ",")},
                                               {"semicolons", replaced(clean, ' ', ";")}};
  if (reader.comment != '\0') {
    spellings["comments"] = replaced(clean, '\n', concat('\n', reader.comment, " Zoë's 2nd try 😀\n"));
    spellings["comments_in_latin1"] = replaced(clean, '\n', concat('\n', reader.comment, " Zo\xeb\n"));
    spellings["gzip"] = gzip_blocks(as_utf16(mark + spellings["comments"], false));
  }
  return spellings;
}

class SavedFile : public testing::TestWithParam<Reader> {};
INSTANTIATE_TEST_SUITE_P(Every, SavedFile, testing::ValuesIn(all_readers()));

TEST_P(SavedFile, ReadsAsTheCleanOneOrIsRefusedWithTheCause) {
  const Reader& reader = GetParam();
  const std::string clean = reader.result_on(reader.clean);
  ASSERT_FALSE(clean.starts_with("refused")) << clean;
  for (const auto& [spelling, bytes] : spellings_of(reader)) {
    const std::string result = reader.result_on(bytes);
    if (reader.refusals.contains(spelling)) {
      EXPECT_TRUE(contains(result, "refused: saved" + reader.extension)) << spelling;
      EXPECT_TRUE(contains(result, reader.refusals.at(spelling))) << spelling;
    } else {
      EXPECT_EQ(result, clean) << spelling;
    }
  }
}

TEST_P(SavedFile, IsRefusedIfItIsEmptyOrAWorkbook) {
  EXPECT_TRUE(contains(GetParam().result_on(""), "refused: "));
  EXPECT_TRUE(contains(GetParam().result_on("PK\x03\x04[Content_Types].xml"), "a zip archive or a workbook"));
}

TEST_P(SavedFile, MayHaveAnyNameOrComeThroughAPipe) {
  const Reader& reader = GetParam();
  const std::string clean = reader.result_on(reader.clean);
  const Shell shell;
  shell.write(R"(it's "my" $file; é *)" + reader.extension, reader.clean);
  EXPECT_EQ(reader.result(shell, "file=$(ls it*);"), clean);
  if (reader.takes_standard_input) {
    EXPECT_EQ(reader.result(shell, "file=-; cat it* |"), clean);
  }
}

TEST(SavedMatrix, IsRefusedForADecimalComma) {
  const Shell shell;
  shell.write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n1,5\n");
  EXPECT_TRUE(fails(shell.run_json("seedjudge generate transpose --input a.mtx"), 2,
                    because(ErrorCode::bad_number, "line 3", "'1,5'", "decimal mark")));
}

TEST(SavedMatrix, IsReadFromTheArchiveThatItCameInAndPackedForOtherTools) {
  const Shell shell;
  const std::string matrix = "%%MatrixMarket matrix array real general\n1 1\n1.5\n";
  shell.write("a.mtx", matrix);
  shell.run("mkdir é; cp a.mtx é/é.mtx; echo other > é/é_b.mtx; tar --format=pax -cf a.tar é");
  for (const auto& [tool, ending] : {std::pair{"gzip", "gz"}, {"bzip2", "bz2"}, {"xz", "xz"}, {"zstd", "zst"}}) {
    if (shell.run(concat("command -v ", tool)).status != 0) GTEST_SKIP() << tool << " is not installed";
    const Outcome outcome = shell.run(concat(tool, " < a.tar | seedjudge generate transpose --input - -o b.", ending,
                                             " >&2 && ", tool, " -d < b.", ending));
    EXPECT_EQ(outcome.out, matrix) << outcome.err;
  }
}

}  // namespace
}  // namespace seedjudge::test
