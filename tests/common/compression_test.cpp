#include "common/error.hpp"
#include "common/files/archive.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/random.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge {
namespace {

constexpr std::array compressed_names{"f.gz", "f.bz2", "f.xz", "f.ZST"};

std::string numbers(int count) {
  Random random{1};
  std::string text;
  for (int line = 0; line < count; ++line) text += concat(random.below(1000), '\n');
  return text;
}

std::string compressed_as(const std::string& name, std::string_view bytes) {
  const test::Scratch scratch;
  write_file(scratch / name, bytes);
  return scratch.read(name);
}

std::string tar_of(const std::vector<std::string>& names) {
  ArchiveWriter tar;
  std::string bytes;
  for (const std::string& name : names) {
    tar.start_file(name, name.size());
    bytes += tar.write(name);
  }
  return bytes + tar.finish();
}

/// What the file holds, or the refusal.
std::string contents_of(std::string_view bytes) try {
  const test::Scratch scratch;
  return std::string{InputFile{scratch.write("unnamed", bytes)}.bytes()};
} catch (const FormatError& error) {
  return concat("refused: ", error.what());
}

TEST(CompressedFile, IsCompressedAsItsNameSaysAndReadBackWhateverItsName) {
  for (const char* name : compressed_names)
    for (const int count : {0, 1, 300'000}) {
      const std::string compressed = compressed_as(name, numbers(count));
      EXPECT_NE(compression_of(compressed), Compression::none) << name;
      EXPECT_EQ(compression_of(compressed), compression_named(name)) << name;
      EXPECT_TRUE(contents_of(compressed) == numbers(count)) << name << ' ' << count;
    }
}

TEST(CompressedFile, MayBeSeveralStreamsButNothingElseMayFollow) {
  for (const char* name : compressed_names) {
    EXPECT_EQ(contents_of(compressed_as(name, "one") + compressed_as(name, "two")), "onetwo") << name;
    EXPECT_TRUE(test::contains(contents_of(compressed_as(name, "one") + "x" + compressed_as(name, "two")), "refused"))
        << name;
  }
}

TEST(CompressedFile, IsRefusedWhereverItIsCut) {
  for (const char* name : compressed_names) {
    const std::string compressed = compressed_as(name, numbers(40));
    for (std::size_t size = 6; size < compressed.size(); ++size)
      EXPECT_TRUE(test::contains(contents_of(compressed.substr(0, size)), "cut short")) << name << ' ' << size;
  }
}

TEST(CompressedFile, WithAChecksumIsNeverMisreadForAFlippedBit) {
  for (const char* name : {"f.gz", "f.bz2", "f.xz"})
    for (std::string compressed = compressed_as(name, numbers(40)); char& byte : std::span{compressed}.subspan(6)) {
      byte ^= 4;
      const std::string contents = contents_of(compressed);
      EXPECT_TRUE(contents.starts_with("refused") || contents == numbers(40)) << name;
      byte ^= 4;
    }
}

TEST(CompressedFile, IsDecompressedOnceAndNoFurtherThanTheLimit) {
  const std::string inner = compressed_as("f.xz", "text");
  EXPECT_EQ(contents_of(compressed_as("f.xz", inner)), inner);
  const std::string mebibyte = compressed_as("f.zst", std::string(1 << 20, '0'));
  std::string bomb;
  for (int frame = 0; frame <= 256; ++frame) bomb += mebibyte;
  EXPECT_TRUE(test::contains(contents_of(bomb).substr(0, 200), "more than the limit of 268435456 bytes"));
}

TEST(CompressedFile, IsNotWrittenUnderTheNameOfAnotherCompression) {
  const test::Scratch scratch;
  for (const char* name : {"f.zip", "f.LZ4", "f.tar", "f.tar.gz", "f.tgz", "f.Z"})
    EXPECT_THROW(write_file(scratch / name, "x"), InputError) << name;
  EXPECT_TRUE(scratch.names().empty());
}

TEST(TarInput, StandsForItsOnlyFileOrThatNamedAsItsFolder) {
  EXPECT_EQ(contents_of(tar_of({"._a.mtx", "a.mtx"})), "a.mtx");
  for (const char* name : compressed_names)
    EXPECT_EQ(contents_of(compressed_as(name, tar_of({"m/m_b.mtx", "m/m.mtx", "m/m_names.txt"}))), "m/m.mtx");
  EXPECT_TRUE(test::contains(contents_of(tar_of({"a.mtx", "b.mtx"})), "holds 2 files, such as 'a.mtx' and 'b.mtx'"));
  EXPECT_TRUE(test::contains(contents_of(tar_of({"a/a.mtx", "b/b.mtx"})), "holds 2 files"));
  EXPECT_TRUE(test::contains(contents_of(tar_of({"a.mtx"}).substr(0, 514)), "cut short"));
}

}  // namespace
}  // namespace seedjudge
