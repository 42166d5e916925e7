#include "common/text.hpp"
#include "tests/challenges/sparse/matrices.hpp"

namespace seedjudge::test {
namespace {

const std::string general_banner = "%%MatrixMarket matrix coordinate real general\n";

Matrix read_file(const std::filesystem::path& file, std::optional<Precision> precision = std::nullopt) {
  return sparse::read_inputs(std::vector{file}, precision, on_cpu().threads).at(0);
}

Matrix read_text(std::string_view text, std::optional<Precision> precision = std::nullopt) {
  const Scratch scratch;
  return read_file(scratch.write("m.mtx", text), precision);
}

test::Thrown refusal_of(std::string_view text, std::optional<Precision> precision = std::nullopt) {
  return test::error_of<FormatError>([&] { read_text(text, precision); });
}

std::string written(const Matrix& matrix, const std::string& name, ThreadPool& threads = on_cpu().threads) {
  const Scratch scratch;
  sparse::write_matrices({matrix}, scratch / name, threads);
  return scratch.read(name);
}

TEST(MatrixFiles, ReadBackBitForBitAndDoNotDependOnTheThreads) {
  ThreadPool one{1};
  for (const char* track : {"family=rmat,scale=13", "family=dense,rows=301,cols=250", "family=dense,rows=0,cols=4"})
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      const Matrix matrix = with_rough_values(seeded<Transposition>(track).matrix, precision);
      for (const char* name : {"m.mtx", "m.mtx.gz", "m.mtx.zst", "m.sjm", "m.sjm.gz"}) {
        const std::string bytes = written(matrix, name);
        EXPECT_EQ(hash_of(read_text(bytes, precision)), hash_of(matrix)) << track << ' ' << name;
        EXPECT_TRUE(bytes == written(matrix, name, one)) << track << ' ' << name;
      }
    }
}

TEST(MatrixMarket, IsReadAsPeopleSaveIt) {
  const Entries expected{{{0, 1}, 0.5}, {{1, 0}, -7}};
  for (const std::string text :
       {"\xef\xbb\xbf%%MatrixMarket matrix coordinate real general\r\n2 2 2\r\n2 1 -7\r\n1 2 .5",
        "\n%matrixmarket MATRIX coordinate real general\r2 2 2\r% note\r2 1 -7.\r\r1\t2 +5E-1\r"})
    EXPECT_EQ(entries_of(read_text(text)), expected);
}

TEST(MatrixMarket, ExpandsSymmetricStorage) {
  EXPECT_EQ(entries_of(read_text("%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n")),
            (Entries{{{0, 0}, 1}, {{0, 1}, 2}, {{1, 0}, 2}, {{1, 1}, 3}}));
  EXPECT_EQ(entries_of(read_text("%%MatrixMarket matrix coordinate pattern skew-symmetric\n2 2 1\n2 1\n")),
            (Entries{{{0, 1}, -1}, {{1, 0}, 1}}));
}

TEST(MatrixMarket, ReadsTheBannersOfOtherWriters) {
  for (const char* kind : {"double symmetric", "float hermitian", "unsigned-integer symmetric", "integer Hermitian"})
    EXPECT_EQ(entries_of(read_text(concat("%%MatrixMarket matrix coordinate ", kind, "\n2 2.0 1\n2.0 1 3.0e+00\n"))),
              (Entries{{{0, 1}, 3}, {{1, 0}, 3}}));
}

TEST(MatrixMarket, ReadsFortranExponents) {
  const std::string start = general_banner + "1 1 1\n1 1 ";
  for (const auto& [text, value] : {std::pair{"0.125D+02", 12.5},
                                    {"-.5d-1", -0.05},
                                    {"+1Q2", 100},
                                    {"0.25-101", 0.25e-101},
                                    {"0.25+101", 0.25e101},
                                    {"1D-999", 0}})
    EXPECT_EQ(entries_of(read_text(start + text)), (Entries{{{0, 0}, value}})) << text;
  for (const char* text : {"1D", "D2", "1e2D2", "1-100", "1.5-2", "1.5D2x"})
    EXPECT_TRUE(matches(refusal_of(start + text), because(ErrorCode::bad_number, "line 3", "not a number"))) << text;
  EXPECT_TRUE(matches(refusal_of(start + "1.0+309"), because(ErrorCode::bad_number, "overflows", "f64")));
}

TEST(MatrixMarket, RefusesAnEntryBesideItsMirrorImage) {
  for (const char* symmetry : {"symmetric", "skew-symmetric", "hermitian"}) {
    const std::string start = concat("%%MatrixMarket matrix coordinate real ", symmetry, "\n3 3 3\n2 1 3\n1 3 4\n");
    EXPECT_TRUE(matches(refusal_of(start + "1 2 3\n"), because(ErrorCode::duplicate, "line 5", "line 3")));
    EXPECT_EQ(entries_of(read_text(start + "2 1 3\n")).at({1, 0}), 6);
  }
  EXPECT_TRUE(matches(refusal_of("%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n2\n1\n"),
                      because(ErrorCode::count_mismatch, "both triangles")));
}

TEST(MatrixMarket, NeverRoundsAnInteger) {
  const std::string banner = "%%MatrixMarket matrix coordinate integer general\n";
  const std::string start = banner + "1 1 1\n1 1 ";
  for (const char* text : {"9007199254740993", "-9007199254740993", "9223372036854775807", "18446744073709551615"})
    EXPECT_TRUE(matches(refusal_of(start + text), because(ErrorCode::bad_number, "f64", "exactly"))) << text;
  EXPECT_TRUE(
      matches(refusal_of(start + "16777217", Precision::f32), because(ErrorCode::bad_number, "f32", "exactly")));
  EXPECT_TRUE(matches(refusal_of(banner + "1 1 2\n1 1 9007199254740992\n1 1 1\n"),
                      because(ErrorCode::overflow, "column 1", "f64")));
  EXPECT_EQ(entries_of(read_text(start + "9223372036854775808")), (Entries{{{0, 0}, 0x1p63}}));
}

TEST(MatrixMarket, SumsRepeatsInFileOrderAcrossThreads) {
  // Each 1 is lost beside 1e17, but only if it is added after it.
  std::string text = general_banner + "1 2 600002\n1 1 1e17\n";
  for (int i = 0; i < 300000; ++i) text += "1 2 1\n1 1 1\n";
  EXPECT_EQ(entries_of(read_text(text + "1 1 -1e17\n")), (Entries{{{0, 0}, 0}, {{0, 1}, 300000}}));
}

TEST(MatrixMarket, RoundsWhatUnderflowsToZero) {
  EXPECT_EQ(entries_of(read_text(general_banner + "1 2 2\n1 1 1e-400\n1 2 1e-99999\n")),
            (Entries{{{0, 0}, 0}, {{0, 1}, 0}}));
}

TEST(MatrixMarket, TellsOverflowFromUnderflowInVeryLongNumbers) {
  const std::string start = general_banner + "1 1 1\n1 1 ";
  const std::string zeros(5000, '0');
  for (const std::string& huge : {"1" + zeros + "e-1", "-1" + zeros, "0." + zeros + "1E+9999", "1e1" + zeros})
    EXPECT_TRUE(matches(refusal_of(start + huge), because(ErrorCode::bad_number, "overflows", "f64")));
  for (const std::string& tiny : {"0." + zeros + "1", "-." + zeros + "1e+1", "1" + zeros + "E-9999", "1e-1" + zeros})
    EXPECT_EQ(entries_of(read_text(start + tiny)), (Entries{{{0, 0}, 0}}));
}

TEST(MatrixMarket, NamesTheLineAndCauseOfEachFault) {
  const std::vector<std::pair<std::string, test::Cause>> faults{
      {"", because(ErrorCode::empty_file)},
      {"2 2 1\n1 1 1\n", because(ErrorCode::wrong_format, "line 1", "'2'")},
      {"%%MatrixMarket matrix coordinate complex general\n", because(ErrorCode::unsupported, "line 1", "complex")},
      {"%%MatrixMarket matrix coordinate complex Hermitian\n", because(ErrorCode::unsupported, "line 1", "complex")},
      {"A title  KEY\n 4 1 1 2\nRUA 2 2 2 0\n", because(ErrorCode::wrong_format, "Harwell-Boeing")},
      {"# Nodes: 2\n0 1\n", because(ErrorCode::wrong_format, "edge list")},
      {"\x93NUMPY\x01", because(ErrorCode::wrong_format, "NumPy")},
      {"MATLAB 5.0 MAT-file", because(ErrorCode::wrong_format, "MATLAB")},
      {"<!DOCTYPE html>", because(ErrorCode::wrong_format, "web page")},
      {general_banner + "2 2 1\n0 1 1\n", because(ErrorCode::out_of_range, "line 3", "'0'", "1")},
      {"%%MatrixMarket matrix array unsigned-integer general\n1 1\n-1\n",
       because(ErrorCode::bad_number, "'-1'", "unsigned")},
      {"%%MatrixMarket matrix coordinate real symmetric\n2 3 0\n", because(ErrorCode::dimension_mismatch, "line 2")},
      {"%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n1 1 4\n",
       because(ErrorCode::inconsistent, "line 3")},
      {"%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 1 1.5\n",
       because(ErrorCode::bad_number, "line 3", "'1.5'")},
      {"%%MatrixMarket matrix array real general\n60000 60000\n",
       because(ErrorCode::limit_exceeded, "line 2", "3600000000")},
      {"%%MatrixMarket matrix array real general\n40000 40000\n1\n",
       because(ErrorCode::count_mismatch, "1600000000", "1")},
      {general_banner + "268435457 1 0\n", because(ErrorCode::out_of_range, "line 2", "'268435457'")},
      {general_banner + "2 2 1\n1 1 1\n2 2 1\n", because(ErrorCode::count_mismatch, "line 2", "1", "2")},
      {general_banner + "2 2 1\n\n1 3 1\n", because(ErrorCode::out_of_range, "line 4", "'3'")},
      {general_banner + "2 2 1\n1 1\n", because(ErrorCode::missing_value, "line 3")},
      {general_banner + "2 2 1\n1 1 1 0\n", because(ErrorCode::trailing_data, "line 3", "'0'")},
      {general_banner + "2 2 1\n1 1 1,5\n", because(ErrorCode::bad_number, "line 3", "'1,5'")},
      {general_banner + "2 2 1\n1 1 NaN\n", because(ErrorCode::bad_number, "line 3", "'NaN'", "finite")},
      {general_banner + "2 2 1\n1 1 1e309\n", because(ErrorCode::bad_number, "line 3", "'1e309'", "f64")},
      {general_banner + "2 2 2\n2 1 1e308\n2 1 1e308\n", because(ErrorCode::overflow, "row 2", "column 1")}};
  for (const auto& [text, cause] : faults) EXPECT_TRUE(test::matches(refusal_of(text), cause));
  EXPECT_TRUE(matches(refusal_of(general_banner + "1 1 1\n1 1 1e39\n", Precision::f32),
                      because(ErrorCode::bad_number, "overflows", "f32")));
}

TEST(MatrixMarket, NamesTheFirstBadLineOfAFileThatIsReadInPieces) {
  for (const char* line_end : {"\n", "\r\n", "\r", "\r\r\n"}) {
    std::string text = general_banner + "9 9 500000\n";
    for (int line = 3; line < 500003; ++line)
      text += concat(line == 300000 || line == 490000 ? "1 0 1" : "1 1 1", line_end);
    EXPECT_TRUE(matches(refusal_of(text), because(ErrorCode::out_of_range, "line 300000", "'0'")));
  }
}

TEST(BinaryMatrix, IsLaidOutAsDocumented) {
  std::string expected(256, '\0');
  expected.replace(0, 8, "\x89SJM\r\n\x1a\n");
  // The version, value size, rows, cols and entries; the last offset; the column; 2 as a float.
  for (const auto& [at, byte] : {std::pair{8, 1}, {24, 4}, {32, 1}, {40, 3}, {48, 1}, {68, 1}, {128, 2}, {195, 0x40}})
    expected[at] = static_cast<char>(byte);
  EXPECT_EQ(written(matrix_of(1, 3, {{{0, 2}, 2}}, Precision::f32), "m.sjm"), expected);
}

TEST(BinaryMatrix, IsRefusedIfDamaged) {
  const std::string good = written(matrix_of(1, 3, {{{0, 2}, 1}}, Precision::f32), "m.sjm");
  const auto with_byte = [&](std::size_t at, char byte) { return std::string{good}.replace(at, 1, 1, byte); };
  EXPECT_TRUE(matches(refusal_of(good.substr(0, 200)), because(ErrorCode::truncated)));
  EXPECT_TRUE(matches(refusal_of(with_byte(8, 2)), because(ErrorCode::unsupported_version, "2")));
  EXPECT_TRUE(matches(refusal_of(with_byte(52, 1)), because(ErrorCode::limit_exceeded, "2147483647")));
  EXPECT_TRUE(matches(refusal_of(with_byte(68, 9)), because(ErrorCode::inconsistent, "offsets", "0", "9")));
  EXPECT_TRUE(matches(refusal_of(with_byte(128, 3)), because(ErrorCode::inconsistent, "row 1", "column 4", "3")));
  EXPECT_TRUE(
      matches(refusal_of(with_byte(195, '\x7f')), because(ErrorCode::inconsistent, "row 1", "column 3", "finite")));
}

TEST(BlockGzip, IsRefusedIfDamagedOrCutShort) {
  std::string packed = written(seeded<Transposition>("family=uniform,n=2000").matrix, "m.mtx.gz");
  EXPECT_TRUE(
      matches(refusal_of(packed.substr(0, packed.size() / 2)), because(ErrorCode::damaged_archive, "cut short")));
  packed[packed.size() / 2] ^= 1;
  EXPECT_TRUE(matches(refusal_of(packed), because(ErrorCode::damaged_archive)));
}

}  // namespace
}  // namespace seedjudge::test
