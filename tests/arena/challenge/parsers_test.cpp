#include "arena/challenge/programs.hpp"
#include "arena/challenge/verdict_text.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::challenge_folder {
namespace {

using namespace std::string_literals;
using test::because;
using test::error_of;

const std::string least_manifest = "name = Tour\nbetter = less\ngenerator = a.py:make\nverifier = ./check a.py:x\n";

Manifest manifest_from(const std::string& text) { return read_manifest(test::Scratch{}.write("challenge.ini", text)); }

TEST(ChallengeManifest, TellsFunctionsFromCommands) {
  const Manifest manifest = manifest_from(least_manifest);
  EXPECT_EQ(manifest.name, "tour");
  EXPECT_EQ(manifest.scoring, (Scoring{Ranking::quality, Better::less}));
  EXPECT_TRUE(manifest.generator.is_function);
  EXPECT_FALSE(manifest.verifier.is_function);
}

TEST(ChallengeManifest, GivesEachTrackOneSpelling) {
  const Manifest manifest =
      manifest_from(least_manifest +
                    "[track]\nsize = 100, from 3 to 5000\nheat = 1.0, from 0 to 2.5\nshape = Ring, line\nlabel = x\n");
  const auto spelled = [&](const char* track) { return manifest.text_of(manifest.canonical(Settings::parse(track))); };
  EXPECT_EQ(manifest.standard_tracks, std::vector{"size=100,heat=1,shape=ring,label=x"s});
  EXPECT_EQ(spelled("label=Y,shape=LINE,heat=0.50,size=1e3"), "size=1000,heat=0.5,shape=line,label=Y");
  EXPECT_TRUE(matches(error_of<InputError>([&] { spelled("size=2"); }), because(ErrorCode::out_of_range, "3", "5000")));
  for (const char* track : {"size=4.5", "heat=nan", "heat=2.6", "shape=star", "sise=4"})
    EXPECT_THROW(spelled(track), InputError) << track;
}

TEST(ChallengeManifest, NamesTheLineAndTheCause) {
  for (const auto& [lines, cause] : std::vector<std::pair<std::string, test::Cause>>{
           {"wurst = 3", because(ErrorCode::unknown_setting, "line 5", "worst")},
           {"worst = inf", because(ErrorCode::bad_number, "line 5", "inf")},
           {"solver = ../mine", because(ErrorCode::bad_value, "line 5", "../mine")},
           {"standard_track = n=1", because(ErrorCode::unknown_setting, "line 5", "n")},
           {"[track]\nseed = 1", because(ErrorCode::duplicate, "line 6", "{seed}")},
           {"[track]\nn = 1,000", because(ErrorCode::bad_syntax, "line 6", "1,000")},
           {"[track]\nn = 1, from 2 to 3", because(ErrorCode::out_of_range, "line 6")},
           {"[tracks]", because(ErrorCode::unknown_setting, "line 5", "[track]")}}) {
    const std::string text = least_manifest + lines;
    EXPECT_TRUE(matches(error_of<FormatError>([&] { manifest_from(text); }), cause)) << lines;
  }
  EXPECT_TRUE(matches(error_of<FormatError>([] { manifest_from("name = a\ngenerator = b\nverifier = c\n"); }),
                      because(ErrorCode::missing_setting, "better")));
}

TEST(ChallengeManifest, RefusesAPlaceholderThatItsProgramDoesNotGet) {
  const auto read = [](const std::string& generator, const std::string& verifier) {
    return manifest_from(
        concat("name = a\nbetter = more\ngenerator = ", generator, "\nverifier = ", verifier, "\n[track]\nsize = 1\n"));
  };
  EXPECT_TRUE(matches(error_of<FormatError>([&] { read("./make 'a' --from={seed32}", "true"); }),
                      because(ErrorCode::unknown_setting, "line 3", "seed32", "seed64")));
  EXPECT_TRUE(matches(error_of<FormatError>([&] { read("true", "./check {instance} {size}"); }),
                      because(ErrorCode::unknown_setting, "line 4", "verifier", "size")));
  EXPECT_NO_THROW(read("./make {size} {seed64} {secret} ${HOME} \\{x} {a,b}", "awk '{print}' \"\\\"{y}\" {solution}"));
}

TEST(VerdictText, KeepsQualitiesExact) {
  EXPECT_EQ(read_verdict("valid 9007199254740993\n", Ranking::quality).quality, 9007199254740993);
  const Verdict verdict = read_verdict("\nVALID  0.1\r\nlegs 4\n\nlongest 2.5\n", Ranking::quality);
  EXPECT_EQ(verdict.quality, 0.1);
  EXPECT_EQ(find_fact<std::int64_t>(verdict.metrics, "legs"), 4);
  EXPECT_EQ(find_fact<double>(verdict.metrics, "longest"), 2.5);
  EXPECT_TRUE(read_verdict("valid", Ranking::time).valid());
}

TEST(VerdictText, CannotBeForgedByASolutionThatAReasonQuotes) {
  EXPECT_EQ(read_verdict("rejected no city x\nvalid 0\n\x1b\xff", Ranking::quality).rejection.value().message,
            "no city x valid 0 ??");
}

TEST(VerdictText, IsNeverMadeOfNonsense) {
  for (const char* text :
       {"", "12.5", "ok", "valid", "validate 1", "valid nan", "valid -inf", "valid 1e19", "valid 1,5", "valid 1 2",
        "valid 1\nvalid 2", "valid 1\nrejected late", "valid 1\na nan", "valid 1\na 1\na 2"})
    EXPECT_TRUE(matches(error_of<InputError>([&] { read_verdict(text, Ranking::quality); }),
                        because(ErrorCode::challenge_failed)))
        << text;
  EXPECT_THROW(read_verdict("valid 1", Ranking::time), InputError);
}

TEST(PlainText, IsTheSameHoweverItWasSaved) {
  for (const std::string& saved : {"1\n2\n"s,
                                   "\xef\xbb\xbf"
                                   "1\r\n2\r\n"s,
                                   "1\r2\r"s,
                                   "\xff\xfe"
                                   "1\0\n\0"
                                   "2\0\n\0"s})
    EXPECT_EQ(plain_text_of(saved, "file"), "1\n2\n");
  EXPECT_THROW(plain_text_of("12345\0"s, "file"), FormatError);
}

}  // namespace
}  // namespace seedjudge::challenge_folder
