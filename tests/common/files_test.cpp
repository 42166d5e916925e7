#include <fcntl.h>

#include <csignal>

#include "common/error.hpp"
#include "common/files/gzip.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge {
namespace {

std::string compressed(std::string_view bytes) {
  GzipCompressor compressor;
  const std::string start = compressor.compress(bytes);
  return start + compressor.finish();
}

TEST(InputFile, DecompressesEveryGzipMemberWhateverTheName) {
  const test::Scratch scratch;
  EXPECT_EQ(InputFile{scratch.write("plain.txt", compressed("one") + compressed("two"))}.bytes(), "onetwo");
  EXPECT_EQ(InputFile{scratch.write("not-packed.gz", "three")}.bytes(), "three");
}

TEST(InputFile, RefusesAnEndlessDevice) {
  EXPECT_TRUE(test::matches(test::error_of<InputError>([] { return InputFile{"/dev/zero"}; }),
                            test::because(ErrorCode::not_a_file, "/dev/zero")));
  EXPECT_EQ(InputFile{"/dev/null"}.bytes(), "");
}

TEST(Gunzip, RefusesDataThatIsCutShortDamagedOrTooLarge) {
  const std::string whole = compressed(std::string(1000, 'x'));
  std::string wrong_checksum = whole;
  wrong_checksum[whole.size() - 8] ^= 1;
  const auto fault = [](std::string_view bytes, std::size_t limit) {
    return test::error_of<FormatError>([&] { gunzip(bytes, limit, "f"); });
  };
  EXPECT_EQ(gunzip(whole, 1000, "f").bytes().size(), 1000U);
  EXPECT_TRUE(test::matches(fault(whole, 999), test::because(ErrorCode::limit_exceeded, "f", "999")));
  EXPECT_TRUE(test::matches(fault(whole.substr(0, whole.size() - 1), 1000),
                            test::because(ErrorCode::damaged_archive, "f", "cut short")));
  EXPECT_TRUE(test::matches(fault(wrong_checksum, 1000), test::because(ErrorCode::damaged_archive, "f", "damaged")));
}

TEST(OutputFile, StreamsMegabytesThroughGzip) {
  const test::Scratch scratch;
  std::string expected;
  OutputFile output{scratch / "big.gz"};
  for (std::int64_t number = -5; number < 400'000; ++number) {
    output.write_number(number * 7919, '\n');
    expected += std::to_string(number * 7919) + '\n';
  }
  output.commit();
  EXPECT_TRUE(is_gzip(scratch.read("big.gz")));
  EXPECT_TRUE(InputFile{scratch / "big.gz"}.bytes() == expected);
}

TEST(OutputFile, KeepsTheOldFileUnlessCommitted) {
  const test::Scratch scratch;
  OutputFile{scratch.write("f", "old")}.write(std::string(1 << 20, 'x'));
  EXPECT_EQ(scratch.read("f"), "old");
  EXPECT_EQ(scratch.names(), std::set<std::string>{"f"});
}

TEST(OutputFile, LeavesNothingBehindWhenKilled) {
  const test::Scratch scratch;
  if (!Descriptor{open((scratch / ".").c_str(), O_TMPFILE | O_WRONLY, 0600)}) GTEST_SKIP() << "no O_TMPFILE here";
  const auto die_while_writing = [&] {
    OutputFile output{scratch / "f"};
    output.write(std::string(1 << 20, 'x'));
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(scratch.names().empty());
}

TEST(OutputFile, WritesThroughALinkAndKeepsThePermissions) {
  const test::Scratch scratch;
  constexpr auto owner_only = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::create_symlink("target", scratch / "link");
  write_file(scratch / "link", "first");
  permissions(scratch / "target", owner_only);
  write_file(scratch / "link", "second");
  EXPECT_TRUE(is_symlink(scratch / "link"));
  EXPECT_EQ(scratch.read("target"), "second");
  EXPECT_EQ(status(scratch / "target").permissions(), owner_only);
  EXPECT_EQ(scratch.names(), (std::set<std::string>{"link", "target"}));
}

TEST(OutputFile, BlamesTheMachineForAFullDiskAndTheUserForABadPath) {
  const test::Scratch scratch;
  std::filesystem::create_symlink("loop", scratch / "loop");
  EXPECT_THROW(write_file("/dev/full", "x"), MachineError);
  for (const char* name : {"no/such/folder", ".", "loop"}) EXPECT_THROW(require_writable(scratch / name), InputError);
}

}  // namespace
}  // namespace seedjudge
