#include <future>

#include "arena/challenge/open.hpp"
#include "common/text/user_text.hpp"
#include "tests/arena/sandbox/judging.hpp"

namespace seedjudge::test {
namespace {

/// Runs the real program on the challenge folder `halves`. An answer is a whole number from the track's `least` up,
/// and its quality is half of it.
class ChallengeFolders : public Judging {
 protected:
  ChallengeFolders() {
    std::filesystem::create_directory(shell / "halves");
    shell.write("halves/verify.awk", R"(NR == FNR { least = $1; next }
      { answer = answer $0 "\n" }
      END { print (answer ~ /^[0-9]+\n$/ && length(answer) < 9 && answer + 0 >= least ? "valid " answer / 2 : "rejected not " least) })");
    define();
  }

  void define(const std::string& verifier = "awk -f verify.awk {instance} {solution}",
              const std::string& generator = "echo {least} $(echo {seed} | cksum)",
              const std::string& more = "") const {
    shell.write("halves/challenge.ini", concat("name = halves\nbetter = less\nworst = 100\ngenerator = ", generator,
                                               "\nverifier = ", verifier, '\n', more, "\n[track]\nleast = 25\n"));
  }
  void define_in_python(const std::string& code) const {
    define("halves.py:verify", "halves.py:generate");
    shell.write("halves/halves.py", code);
  }
  Outcome run(const std::string& script) const {
    return shell.run_json(concat("export XDG_CACHE_HOME=$PWD/cache\n", script));
  }
  /// The command that stores a run in which the solver always gives this answer.
  [[nodiscard]] static std::string run_of(const std::string& answer, const std::string& options = "") {
    return concat("seedjudge run ./halves --seed s --nonces 0..5 --exec 'echo ", answer, " > {solution}' --out r",
                  answer, ' ', options);
  }

  const std::string solve = "seedjudge solve ./halves --seed s --exec 'echo 25 > {solution}' ";
};

TEST_F(ChallengeFolders, ShowAFractionAsTheVerifierGaveIt) {
  const Json result = run(solve + "-o answer").json();
  EXPECT_EQ(result.at("quality"), 12.5);
  EXPECT_EQ(result.at("challenge"), "halves");
  EXPECT_EQ(result.at("challenge_hash"), run("seedjudge list ./halves").json().at("challenges").at(0).at("hash"));
  const std::string verify = "command seedjudge verify ./halves --solution answer ";
  EXPECT_TRUE(run(verify + "--seed s").out.starts_with("VALID  halves least=25, quality 12.5\n"));
  const Outcome rejected = run(verify + "--seed s --track least=26");
  EXPECT_EQ(rejected.status, 1);
  EXPECT_TRUE(rejected.out.starts_with("REJECTED  halves least=26: not 26\n")) << rejected.out;
  EXPECT_EQ(run(concat("seedjudge generate ./halves --seed s -o i.gz >&2; ", verify, "--input i.gz --json"))
                .json()
                .at("instance_hash"),
            result.at("instance_hash"));
}

TEST_F(ChallengeFolders, RankLessAsBetterAndCountFailuresAgainstAScore) {
  EXPECT_EQ(run(run_of("25")).json().at("score"), 12.5);
  EXPECT_EQ(run(run_of("27")).json().at("better"), "less");
  EXPECT_EQ(run(run_of("3")).json().at("score"), 100);
  // Neither of these needs the folder.
  const Json comparison = run("rm -r halves; seedjudge compare r3 r27 r25").json();
  EXPECT_EQ(comparison.at("leader"), "r25");
  EXPECT_EQ(comparison.at("runs").at(0).at("rank"), 3);
  EXPECT_EQ(comparison.at("runs").at(1).at("median"), 13.5);
  EXPECT_EQ(run("seedjudge compare r27 r25").json().at("winner"), "r25");
  EXPECT_EQ(run("seedjudge show r27 --nonce 2 -o answer").json().at("results").at(0).at("quality"), 13.5);
  EXPECT_EQ(shell.read("answer"), "27\n");
}

TEST_F(ChallengeFolders, StayReadableAndRankedWithoutAWorstQuality) {
  shell.write("halves/challenge.ini",
              "name = plain\nbetter = less\ngenerator = echo {seed}\nverifier = echo valid $(cat {solution})\n");
  std::filesystem::create_directory(shell / "mine");
  shell.write("mine/solver.ini",
              "challenge = plain\nrun = test $(({seed32} % 2)) = 0 && echo {answer} > {solution}\n"
              "[settings]\nanswer = 0\n");
  const Outcome sweep =
      run("command seedjudge run ./halves --seed s --nonces 0..5 --solver ./mine --sweep answer=2.5,1.5 --out r");
  const std::string texts = sweep.out + run("command seedjudge show r/answer=1.5").out;
  EXPECT_TRUE(contains(texts, "1.5 where valid"));
  EXPECT_TRUE(contains(texts, " of 6 not valid\n"));
  EXPECT_EQ(texts.find("e+1"), std::string::npos) << texts;
  const Json comparison = run("seedjudge compare r/answer=2.5 r/answer=1.5").json();
  EXPECT_EQ(comparison.at("leader"), "answer=1.5");
  EXPECT_GT(comparison.at("runs").at(0).at("score").get<double>(), 1e18);
  EXPECT_EQ(run("command seedjudge list ./halves").out.find("track"), std::string::npos);
}

TEST_F(ChallengeFolders, TellHugeWholeQualitiesApart) {
  shell.write("halves/challenge.ini",
              "name = huge\nbetter = more\ngenerator = echo {seed}\n"
              "verifier = echo valid 900000000000000000$(cat {solution})\n");
  run(run_of("1"));
  EXPECT_TRUE(contains(run("command " + run_of("2")).out, "mean 9e+18"));
  const Json comparison = run("seedjudge compare r1 r2").json();
  EXPECT_EQ(comparison.at("winner"), "r2");
  EXPECT_EQ(comparison.at("pairs").at(0).at("mean_difference"), -1);
  EXPECT_EQ(comparison.at("runs").at(0).at("best"), 0);
}

TEST_F(ChallengeFolders, RunForAnAuditOnlyIfNamedAndUnchanged) {
  const Json summary = run(run_of("25")).json();
  const std::string hash = summary.at("challenge_hash");
  for (const char* command : {"audit r25", "rerun r25 --nonce 0 --exec true"})
    EXPECT_TRUE(fails(run(concat("seedjudge ", command)), 2,
                      because(ErrorCode::unknown_challenge, "halves", hash, "--challenge")));
  EXPECT_EQ(run("cp -r halves moved; seedjudge audit r25 --challenge moved").json().at("verified"), 6);
  EXPECT_TRUE(fails(run("echo >> moved/verify.awk; seedjudge audit r25 --challenge moved"), 2,
                    because(ErrorCode::unknown_challenge, hash, "moved", "differ")));
  EXPECT_EQ(run("seedjudge audit r25 --challenge moved --challenge halves").status, 0);
  EXPECT_NE(run("seedjudge generate ./moved --seed s").json().at("instance_hash"),
            run("seedjudge generate ./halves --seed s").json().at("instance_hash"));

  const std::string merge = "seedjudge merge p0 p1 --out whole.tar ";
  run(concat("mv r25 all; for i in 0 1; do ", run_of("25", "--shard $i/2"), "; mv r25 p$i; done"));
  EXPECT_TRUE(fails(run(merge), 2, because(ErrorCode::unknown_challenge, hash)));
  EXPECT_EQ(run(merge + "--challenge halves").json().at("root"), summary.at("root"));
}

TEST_F(ChallengeFolders, OpenARunThatWasStoredEarlier) {
  const std::string stored = std::filesystem::absolute("tests/fixtures/challenge-folder-1");
  const Json audit = run(concat("seedjudge audit '", stored, "/run.tar' --challenge '", stored, "/thirds'")).json();
  EXPECT_EQ(audit.at("valid"), true);
  EXPECT_EQ(audit.at("verified"), 2);
}

TEST_F(ChallengeFolders, OpenOnceForEachVersionAndInAnyThread) {
  const std::string usual_cache{environment_variable("XDG_CACHE_HOME")};
  setenv("XDG_CACHE_HOME", path_of("cache").c_str(), /*replace=*/1);
  const auto open = [&] { return &open_challenge("halves/", shell / "."); };
  auto in_other_thread = std::async(std::launch::async, open);
  const AnyChallenge* first = open();
  EXPECT_EQ(in_other_thread.get(), first);
  define("echo rejected");
  const AnyChallenge* edited = open();
  EXPECT_NE(edited->identity(), first->identity());
  EXPECT_EQ(&identified_challenge(first->identity()), first);
  EXPECT_EQ(&identified_challenge(edited->identity()), edited);
  for (const std::string& unnamed : {std::string{"halves"}, path_of("halves")})
    EXPECT_THROW(identified_challenge(unnamed), InputError);
  setenv("XDG_CACHE_HOME", usual_cache.c_str(), /*replace=*/1);
}

TEST_F(ChallengeFolders, RunWithoutASandboxOnlyIfTheUserSaysSo) {
  const std::string generate =
      "mkdir -p bin; echo 'exit 1' > bin/bwrap; chmod +x bin/bwrap; PATH=$PWD/bin:$PATH; seedjudge generate ./halves "
      "--seed s ";
  const Json sandboxed = run(solve).json();
  EXPECT_TRUE(fails(run(generate), 3, because(ErrorCode::no_sandbox, "--no-sandbox")));
  EXPECT_EQ(run(generate + "--no-sandbox").json().at("instance_hash"), sandboxed.at("instance_hash"));
}

TEST_F(ChallengeFolders, MayRankByTime) {
  shell.write("halves/challenge.ini", "name = quick\nbetter = faster\ngenerator = echo 1\nverifier = echo valid\n");
  const Json summary = run(run_of("1")).json();
  EXPECT_GT(summary.at("score").get<double>(), 0);
  EXPECT_FALSE(summary.contains("quality_mean"));
}

TEST_F(ChallengeFolders, KeepTheirHashWhenOutputsAndSolversAreAdded) {
  const Json before = run(solve).json();
  ASSERT_EQ(
      run("cd halves && seedjudge new solver ./ mine && seedjudge generate ./ --seed s -o i.txt > report.json").status,
      0);
  EXPECT_EQ(run(solve).json().at("challenge_hash"), before.at("challenge_hash"));
  EXPECT_TRUE(fails(run(solve + "-o halves/verify.awk"), 2, because(ErrorCode::output_would_overwrite, "challenge")));
}

TEST_F(ChallengeFolders, HideTheSeedTheSecretAndThemselvesFromTheSolver) {
  const std::string seed(64, 'a');
  define("cmp -s {secret} {solution} && echo valid 1 || echo rejected", "echo open; echo hidden-{seed} > {secret}");
  const Outcome spied =
      run(concat("seedjudge solve ./halves --seed ", seed, " --share . --exec ",
                 "'{ cat {instance} path.hgr halves/* cache/*/*/*/files/* /seedjudge/*/* /proc/*/cmdline; env; } ",
                 "> /tmp/seen; cp /tmp/seen {solution}; grep -aE \"^open|^3 4|^better|a{64}\" /tmp/seen | sort -u'"));
  EXPECT_EQ(spied.json().at("stdout_tail"), "3 4\nopen\n");
  shell.write("answer", concat("hidden-", seed, '\n'));
  EXPECT_EQ(run(concat("seedjudge verify ./halves --solution answer --seed ", seed)).status, 0);
  EXPECT_TRUE(fails(run("seedjudge verify ./halves --solution answer --input path.hgr"), 2,
                    because(ErrorCode::unsupported, "secret")));

  run("mkdir outer && mv halves outer");
  shell.write("outer/solver.ini", "challenge = halves\nrun = ls; echo > {solution}\n");
  EXPECT_EQ(run("seedjudge solve outer/halves --seed s --solver ./outer").json().at("stdout_tail"), "solver.ini\n");
}

TEST_F(ChallengeFolders, RunTheirProgramsInTheSandbox) {
  const std::string beside = path_of("path.hgr");
  define("echo rejected $(cat {secret})", concat("echo a; cat ", beside, "; touch made ", path_of("made"), "; ln -s ",
                                                 beside, " {secret}; ls made; true"));
  EXPECT_EQ(run("command seedjudge generate ./halves --seed s --no-sandbox").out, "a\n");
  EXPECT_EQ(run(solve).json().at("reason"), "the verifier gave no reason");
  EXPECT_FALSE(shell.names().contains("made"));
}

TEST_F(ChallengeFolders, AreBlamedForTheirProgramsFaults) {
  for (const auto& [verifier, words] : {std::pair{"echo valid 1; echo oops >&2; exit 1", "oops"},
                                        {"echo rejected; kill -SEGV $$", "SIGSEGV"},
                                        {"echo looks fine", "looks fine"},
                                        {"echo valid nan", "nan"},
                                        {"true", "no verdict"}}) {
    define(verifier);
    EXPECT_TRUE(fails(run(solve), 2, because(ErrorCode::challenge_failed, "verifier", words)));
  }
  EXPECT_TRUE(fails(run("seedjudge run ./halves --seed s --nonces 7..7 --exec 'printf odd > {solution}' --out r25"), 2,
                    because(ErrorCode::challenge_failed, "nonce 7", "'odd'")));
  EXPECT_EQ(run("cat r25/journals/*").out, "");
  define("true", "sleep 60", "time_limit = 0.1");
  EXPECT_TRUE(fails(run(solve), 2, because(ErrorCode::challenge_failed, "generator", "0.1")));
  define("true", "true");
  EXPECT_TRUE(fails(run(solve), 2, because(ErrorCode::challenge_failed, "generator", "empty")));
}

TEST_F(ChallengeFolders, KeepBinaryFilesAsTheyAre) {
  define("cmp -s {instance} {solution} && echo valid 0.25 || echo rejected", "echo {seed} | gzip", "binary = yes");
  EXPECT_EQ(
      run("seedjudge run ./halves --seed s --nonces 0..0 --exec 'cp {instance} {solution}' --out r").json().at("score"),
      0.25);
  EXPECT_EQ(run("seedjudge audit r --challenge halves").json().at("verified"), 1);
  const std::string verify = "seedjudge verify ./halves --seed s --nonce 0 --solution answer.gz";
  EXPECT_EQ(run("seedjudge show r --nonce 0 -o answer.gz >&2; " + verify).json().at("valid"), true);
}

TEST_F(ChallengeFolders, MayBeTwoPythonFunctions) {
  SKIP_WITHOUT_PYTHON();
  const std::string generate = "def generate(seed, least):\n  print('noise')\n  return 'open', str(least + 1)\n";
  define_in_python(generate +
                   "def verify(instance, solution, secret):\n  return int(secret) / 8, {'size': len(solution)}\n");
  const Json result = run(solve).json();
  EXPECT_EQ(result.at("quality"), 3.25);
  EXPECT_EQ(result.at("metrics").at("size"), 3);
  for (const auto& [returned, words] :
       {std::pair{"False", "False"}, {"None", "None"}, {"1 / 0", "halves.py\", line 5"}}) {
    define_in_python(concat(generate, "def verify(*files):\n  return ", returned));
    EXPECT_TRUE(fails(run(solve), 2, because(ErrorCode::challenge_failed, words)));
  }
}

TEST_F(ChallengeFolders, FailTheSelfTestForEachFlaw) {
  const auto failed_checks = [&] {
    const Outcome outcome = run("seedjudge self-test ./halves --exec 'echo 25 > {solution}'");
    const Json report = outcome.json();
    std::string claims;
    for (const Json& check : report.at("checks"))
      if (check.at("state") == "failed") claims += check.at("check").get<std::string>() + '\n';
    EXPECT_EQ(outcome.status, claims.empty() ? 0 : 1);
    return claims;
  };
  const std::string sound = "awk -f verify.awk {instance} {solution}";
  EXPECT_EQ(failed_checks(), "");
  define(sound, "echo 25 $(date +%N)");
  EXPECT_EQ(failed_checks(), "the same seed gives the same instance\n");
  define("test -s {solution} || exec echo valid 50; " + sound);
  EXPECT_EQ(failed_checks(), "an empty answer is rejected\n");
  define("grep -q nan {solution} && exit 1; " + sound);
  EXPECT_EQ(failed_checks(), "the answer with nan for a number is rejected\n");
  define("head -1 {solution} | awk -f verify.awk {instance} -");
  EXPECT_TRUE(contains(failed_checks(), "given twice"));
}

TEST_F(ChallengeFolders, PassTheSelfTestWhereDamageLeavesAProperAnswer) {
  // Half of "1\n" is the same answer, and "-1 -1" is better than "1 -1".
  define(R"x(case "$(cat {solution})" in 1 | '1 -1') echo valid 2;; '-1 -1') echo valid 1;; *) echo rejected;; esac)x");
  for (const char* answer : {"1", "1 -1"}) {
    const Json report = run(concat("seedjudge self-test ./halves --exec 'echo ", answer, " > {solution}'")).json();
    EXPECT_EQ(report.at("valid"), true) << report;
  }
}

TEST_F(ChallengeFolders, StartFromAScaffoldThatPassesItsSelfTest) {
  SKIP_WITHOUT_PYTHON();
  for (const char* language : {"python", "c"}) {
    const Outcome outcome = run(concat("seedjudge new challenge in-", language, " --language ", language,
                                       " >&2 && seedjudge self-test ./in-", language));
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_EQ(outcome.out.find("skipped"), std::string::npos);
  }
}

TEST_F(ChallengeFolders, GetAWorkingOutlineOfASolver) {
  define("cmp -s {instance} {solution} && echo valid 1 || echo rejected");
  for (const char* options : {"--language c", "--kind library --language c"}) {
    const Json scaffold = run(concat("rm -rf mine; seedjudge new solver ./halves mine ", options)).json();
    EXPECT_EQ(run("cd mine; " + scaffold.at("commands").at(0).get<std::string>()).json().at("valid"), true) << options;
  }
}

}  // namespace
}  // namespace seedjudge::test
