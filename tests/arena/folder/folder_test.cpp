#include "arena/folder/build.hpp"
#include "common/error.hpp"
#include "tests/arena/sandbox/judging.hpp"

namespace seedjudge::test {
namespace {

namespace fs = std::filesystem;

/// Runs the real program on the solver folder `mine`, with a cache of its own.
class Folders : public Judging {
 protected:
  Folders() { fs::create_directory(shell / "mine"); }

  void write_manifest(const std::string& lines) const {
    shell.write("mine/solver.ini", "challenge = hypergraph\n" + lines);
  }
  [[nodiscard]] Outcome run(const std::string& script) const {
    return shell.run(concat("export XDG_CACHE_HOME=$PWD/cache\n", script));
  }
  [[nodiscard]] Json result(const std::string& options = "") const { return run(solve + options).json(); }
  [[nodiscard]] std::string hash(const std::string& options = "") const { return result(options).at("solver_hash"); }
  [[nodiscard]] std::string refusal_of(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << outcome.out;
    return outcome.json().at("code");
  }
  /// What a command prints when it is the folder's `run`.
  [[nodiscard]] std::string sight(const std::string& command, const std::string& options = "") const {
    write_manifest(concat("run = { ", command, "; } 2>/dev/null; ", save_best));
    return result(options).at("stdout_tail");
  }

  const std::string solve = "seedjudge solve hypergraph --input path.hgr --track parts=2 --json --solver ./mine ";
  const std::string batch = "seedjudge run hypergraph --track n_h_edges=1000 --seed s --nonces 0..1 --json ";
  const std::string deal =
      "run = seq 0 $(({nodes} - 1)) | awk '{ print ($1 + {turn}) % {parts} }' > {solution}\n"
      "[settings]\nturn = 0\n";
};

TEST_F(Folders, ShowTheirOwnFilesAndNothingBeside) {
  ASSERT_EQ(
      run("mkdir mine/data; echo own > mine/data/table; echo secret > beside; mkfifo mine/pipe\n"
          "ln -s ../beside mine/up; ln -s $PWD/beside mine/far; ln -s $PWD mine/all; ln -s $PWD/mine/data mine/in")
          .status,
      0);
  EXPECT_EQ(sight(concat("cat data/table in/table up far all/beside ../beside ", path_of("beside"))), "own\nown\n");
  EXPECT_EQ(sight("echo new > data/table; touch new; cat data/table; ls new pipe"), "own\n");
  EXPECT_EQ(sight(concat("cat ", path_of("beside")), "--share beside"), "secret\n");
}

TEST_F(Folders, ReadTheirIgnoreFileAsPeopleTypeIt) {
  ASSERT_EQ(
      run("mkdir -p mine/a; cd mine; for f in seed.txt a/seed.txt top a/top a/y.log; do echo $f > $f; done").status, 0);
  shell.write("mine/.solverignore", "seed.txt   # the secret\n./top\n*.log\n");
  EXPECT_EQ(sight("cat seed.txt a/seed.txt top a/top a/y.log"), "a/top\n");

  shell.write("mine/.solverignore", "*.log\n!y.log\n");
  EXPECT_EQ(refusal_of(solve), "bad_syntax");
}

TEST_F(Folders, RefuseSettingsThatCouldHaveNoEffect) {
  for (const char* lines :
       {"build = echo {tile}\nrun = true\n[settings]\ntile = 8",
        "build = echo -DT=$SEEDJUDGE_TILE\nrun = true\n[settings]\ntile = 8", "run = true\n[settings]\nbuild = make"}) {
    write_manifest(lines);
    EXPECT_EQ(refusal_of(solve), "bad_value") << lines;
  }
}

TEST_F(Folders, AreNamedByAReplayThatRunsAnother) {
  write_manifest(deal);
  ASSERT_LE(run(batch + "--solver ./mine --out r").status, 1);
  const std::string replay = "seedjudge audit r --replay --solver ./mine";
  EXPECT_FALSE(contains(run(replay).out, "ran again is"));

  shell.write("mine/notes", "changed");
  EXPECT_TRUE(contains(run(replay).out, "ran again is"));
}

TEST_F(Folders, AreKnownByTheirContentAlone) {
  shell.write("mine/solver.ini", "challenge = hypergraph\nrun = true\n");
  const std::string first = hash();
  EXPECT_EQ(first + "  -\n", run(R"(printf 'seedjudge/folder/1\0solver.ini\0file\0%s\0' \
    $(sha256sum < mine/solver.ini | cut -c-64) | sha256sum)")
                                 .out);
  ASSERT_EQ(run("cp -r mine copy; rm -r mine; mv copy mine; cd mine; mkdir .git __pycache__ empty\n"
                "touch .git/HEAD __pycache__/a.pyc .solver.ini.swp solver.ini~ solver.ini")
                .status,
            0);
  EXPECT_EQ(hash(), first);
  std::set<std::string> hashes{first};
  for (const char* change : {"echo a > a", "echo b > a", "chmod +x a", "mv a b", "ln -s b c", "ln -sf a c"})
    EXPECT_TRUE(run(concat("cd mine; ", change)).status == 0 && hashes.insert(hash()).second) << change;
}

TEST_F(Folders, ShareUnchangedFilesButNoticeAnEditThatKeepsSizeAndTime) {
  ASSERT_EQ(run("echo one > mine/a; echo big > mine/b; sleep 3.1").status, 0);
  EXPECT_EQ(sight("cat a b"), "one\nbig\n");
  ASSERT_EQ(run("cp -p mine/a old; echo two > mine/a; touch -r old mine/a").status, 0);
  EXPECT_EQ(sight("cat a b; stat -c %h a b"), "two\nbig\n1\n2\n");
}

TEST_F(Folders, KeepOutputsRunsAndKeysOutOfSightAndHash) {
  write_manifest(concat("run = find . -type f; ", save_best));
  const std::string first = hash();
  ASSERT_EQ(run(concat(solve, "-o 'mine/best [1].txt' > mine/report.json && ", batch,
                       "--solver greedy --out elsewhere && mv elsewhere mine/old && mkdir mine/keys && "
                       "openssl genpkey -algorithm ed25519 -out mine/keys/k && printf 'sj_%064d\\n' 0 > mine/token"))
                .status,
            0);
  const Json later = result("-o 'mine/best [1].txt'");
  EXPECT_EQ(later.at("stdout_tail"), "./solver.ini\n");
  EXPECT_EQ(later.at("solver_hash"), first);
  ASSERT_EQ(run("echo '*.log' >> mine/.solverignore; touch mine/keys/a.log").status, 0);
  EXPECT_EQ(hash(), first);
}

TEST_F(Folders, SayOnceThatAnOutputIsNowIgnored) {
  write_manifest("run = " + save_best);
  const std::string command = solve + "-o mine/best.txt > mine/report.json";
  const Outcome first = run(command);
  EXPECT_TRUE(contains(first.err, "added best.txt to mine/.solverignore"));
  EXPECT_TRUE(contains(first.err, "added report.json to mine/.solverignore"));
  EXPECT_EQ(run(command).err, "");
  EXPECT_TRUE(contains(run(batch + "--solver greedy --out mine/r").err, "added r to mine/.solverignore"));
}

TEST_F(Folders, NameTheIgnoredFileOrLinkThatASolverMissed) {
  ASSERT_EQ(run("mkdir mine/data; touch mine/data/table far; ln -s ../far mine/near; echo data > mine/.solverignore; "
                "openssl genpkey -algorithm ed25519 -outform DER -out mine/key")
                .status,
            0);
  for (const auto& [file, cause] : {std::pair{"data/table", "data is left out of the solver, as .solverignore"},
                                    {"$PWD/near", "near is a link that leads out"},
                                    {"key", "key is left out of the solver, as it holds a key"},
                                    {"other", "a solver sees only its own folder"}}) {
    write_manifest(concat("run = cat ", file));
    EXPECT_TRUE(contains(result().at("reason").get<std::string>(), cause));
  }
}

TEST_F(Folders, AreRefusedIfTheirProgramOrScriptIsMissing) {
  ASSERT_EQ(run("cd mine; echo 'nowhere' | tee plain inner inner.sh hidden hidden.sh; chmod +x inner hidden; echo "
                "'hidden*' > .solverignore")
                .status,
            0);
  for (const auto& [command, cause] :
       {std::pair{"./solver {instance}", because(ErrorCode::file_not_found, "line 2", "./solver")},
        {"exec ./hidden", because(ErrorCode::file_not_found, ".solverignore")},
        {"./plain", because(ErrorCode::permission_denied, "chmod")},
        {"python3 -u main.py {instance}", because(ErrorCode::file_not_found, "line 2", "main.py")},
        {"env A=1 sh absent.sh", because(ErrorCode::file_not_found, "absent.sh")},
        {"/bin/sh hidden.sh", because(ErrorCode::file_not_found, ".solverignore")},
        {"inner", because(ErrorCode::missing_dependency, "./inner")}}) {
    write_manifest(concat("run = ", command));
    for (const std::string& job : {solve, solve + "--no-sandbox", batch + "--solver ./mine --out r"})
      EXPECT_TRUE(fails(run(job), 2, cause)) << job;
    EXPECT_FALSE(exists(shell / "r"));
  }
  for (const char* command : {"./inner", "sh inner.sh", "sh -c false absent.sh"}) {
    write_manifest(concat("run = ", command));
    EXPECT_EQ(result().at("outcome"), "crashed") << command;
  }
  for (const char* start : {"./absent || ", "sh absent.sh ; ", "sh -c true absent.sh && "}) {
    write_manifest(concat("run = ", start, deal.substr(deal.find("seq"))));
    EXPECT_EQ(run("rm -rf r; " + batch + "--solver ./mine --out r").status, 0) << start;
  }
}

TEST_F(Folders, CannotBeOverwrittenByAnOutput) {
  write_manifest("run = " + save_best);
  shell.write("mine/table.txt", "precious");
  fs::create_symlink("mine/table.txt", shell / "link");
  for (const char* output : {"mine/table.txt", "mine/solver.ini", "link"})
    EXPECT_EQ(refusal_of(concat(solve, "-o ", output)), "output_would_overwrite");
  EXPECT_EQ(shell.read("mine/table.txt"), "precious");
}

TEST_F(Folders, GetTheirSettingsAsPlaceholdersAndVariables) {
  write_manifest(
      "run = echo {heat} $SEEDJUDGE_HEAT \"$SEEDJUDGE_WORDS\"  # so\n[settings]  # all\nheat = 0.3\nwords = a, b");
  EXPECT_EQ(result().at("stdout_tail"), "0.3 0.3 a, b\n");
  EXPECT_EQ(result("--set Heat=1 --set 'words=$(id)'").at("stdout_tail"), "1 1 $(id)\n");
  EXPECT_EQ(refusal_of(solve + "--set cold=1"), "unknown_setting");
  EXPECT_EQ(run(solve + "--set 'heat=$(id)'").status, 2);
  write_manifest("run = true\n[settings]\nparts = 3");
  EXPECT_EQ(refusal_of(solve), "duplicate");
}

TEST_F(Folders, BuildOnceOnACopyEvenIfCommandsAskAtOnce) {
  write_manifest("build = sleep 0.3; date +%N > made\nrun = cat made");
  EXPECT_EQ(run(concat("for i in 1 2 3; do ", solve, "& done | grep -o 'stdout_tail[^,]*' | sort -u | wc -l")).out,
            "1\n");
  const std::string made = result().at("stdout_tail");
  EXPECT_EQ(made.size(), 10U);
  EXPECT_EQ(result().at("stdout_tail"), made);
  EXPECT_FALSE(fs::exists(shell / "mine/made"));
  shell.write("mine/source", "");
  EXPECT_NE(result().at("stdout_tail"), made);
}

TEST_F(Folders, BuildWithoutTheNetworkOrTheUsersFiles) {
  shell.write("beside", "secret");
  write_manifest(concat("build = (cat ", path_of("beside"), "; tail -n +3 /proc/net/dev | cut -d: -f1) > seen; ",
                        "echo > ", path_of("escaped"), "; ln -s ", path_of("beside"), " link\nrun = cat seen link"));
  EXPECT_EQ(trim(result().at("stdout_tail").get<std::string>()), "lo");
  EXPECT_FALSE(fs::exists(shell / "escaped"));
}

TEST_F(Folders, ShowTheCompilersWordsAndThenBuildTheMendedSource) {
  write_manifest("build = cc main.c -o main\nrun = ./main > {solution}");
  shell.write("mine/main.c", "#include <seedjudge.h>\nint main() { return misspelt; }");
  EXPECT_EQ(refusal_of(solve), "build_failed");
  EXPECT_TRUE(contains(run(solve).json().at("error"), "main.c:2:21"));
  shell.write("mine/main.c", "#include <seedjudge.h>\nint main() { puts(\"0\\n0\\n1\\n1\"); }");
  EXPECT_EQ(result().at("valid"), true);
  EXPECT_EQ(result("--no-sandbox").at("valid"), true);
}

TEST_F(Folders, AreBuiltAgainAfterAKillOrDamageToTheCache) {
  write_manifest("build = echo half > made; sleep 0.5; echo whole > made\nrun = cat made");
  ASSERT_EQ(run("timeout -s KILL 0.3 " + solve + "--no-sandbox").status, 137);
  EXPECT_EQ(result("--no-sandbox").at("stdout_tail"), "whole\n");
  ASSERT_EQ(run("truncate -s 0 cache/seedjudge/solvers/*/files/made").status, 0);
  EXPECT_EQ(result("--no-sandbox").at("stdout_tail"), "whole\n");
}

TEST_F(Folders, MakeRoomInTheCacheButSpareWhatIsInUse) {
  write_manifest("run = true");
  EXPECT_EQ(
      run(concat("c=cache/seedjudge/solvers; for s in old used; do mkdir -p $c/$s; touch -d yesterday $c/$s/lease\n"
                 "echo digest ",
                 folder::max_cache_bytes,
                 " > $c/$s/inventory; done\n"
                 "flock -s $c/used/lease ",
                 solve, "> /dev/null; ls $c | grep -x 'old\\|used'"))
          .out,
      "used\n");
}

TEST_F(Folders, AreRefusedPastTheirLimits) {
  write_manifest("run = true");
  EXPECT_EQ(refusal_of("truncate -s 11G mine/big; " + solve), "limit_exceeded");
  EXPECT_EQ(refusal_of("rm mine/big; mkdir -p mine/$(printf 'a/%.0s' {1..70}); " + solve), "limit_exceeded");
  write_manifest("build = truncate -s 3G a b c d\nrun = true");
  EXPECT_EQ(refusal_of("rm -r mine/a; " + solve), "limit_exceeded");
}

TEST_F(Folders, HaveALimitOnTheirBuildsTime) {
  setenv("XDG_CACHE_HOME", path_of("cache").c_str(), /*replace=*/1);
  const folder::Source source{shell / "mine", {}};
  unsetenv("XDG_CACHE_HOME");
  const auto build = [&] {
    folder::build(source, {.build = "echo started; sleep 100"}, {}, commands / ".", {Seconds{0.5}});
  };
  EXPECT_TRUE(matches(error_of<InputError>(build),
                      because(ErrorCode::build_failed, "0.5", "echo started; sleep 100\nstarted")));
}

TEST_F(Folders, NameTheLineOfABrokenManifest) {
  const std::vector<std::tuple<const char*, const char*, int>> cases{
      {"run = a\nlibrary = b.so", "conflicting_options", 3},
      {"rnu = a", "unknown_setting", 2},
      {"run =", "missing_value", 2},
      {"run = a\nrun = b", "duplicate", 3},
      {"run a", "bad_syntax", 2},
      {"device = tpu\nrun = a", "unknown_choice", 2},
      {"library = ../b.so", "bad_value", 2},
      {"library = /usr/b.so", "bad_value", 2},
      {"\nlibrary = b.so", "file_not_found", 3},
      {"build = ln -s /bin/sh b.so\nlibrary = b.so", "file_not_found", 3},
      {"function = a.py", "bad_value", 2},
      {"library = b.so\nbinary = yes", "conflicting_options", 3},
      {"run = a\n[setting]", "unknown_setting", 3},
      {"run = a\n[settings]\n2x = 1", "bad_value", 4},
      {"run = a\n[settings]\nseed = 1", "duplicate", 4},
      {"build = a", "missing_setting", 0}};
  for (const auto& [lines, code, line] : cases) {
    write_manifest(lines);
    const Outcome outcome = run(solve);
    const Json error = outcome.json();
    EXPECT_EQ(std::tuple(outcome.status, error.at("code"), error.at("file"), error.value("line", 0)),
              std::tuple(2, Json(code), Json("./mine/solver.ini"), line))
        << lines;
  }
  shell.write("mine/solver.ini", "challenge = spgemm\nrun = a");
  EXPECT_EQ(refusal_of(solve), "conflicting_options");
  EXPECT_EQ(refusal_of("mv mine/solver.ini .; ln -s ../solver.ini mine; " + solve), "file_not_found");
}

TEST_F(Folders, ResumeOnlyTheirOwnRunsWhereverTheyLie) {
  write_manifest(deal);
  const Json first = run(batch + "--solver ./mine --out mine/runs/a").json();
  EXPECT_EQ(first.at("solver"), "folder:" + hash());
  EXPECT_EQ(run("mv mine moved; " + batch + "--solver moved/ --out moved/runs/a").json().at("root"), first.at("root"));
  EXPECT_EQ(refusal_of(batch + "--solver moved/ --set turn=1 --out moved/runs/a"), "different_job");
  EXPECT_EQ(refusal_of("touch moved/new; " + batch + "--solver moved/ --out moved/runs/a"), "different_job");
}

TEST_F(Folders, AreReplayedOnlyIfTheAuditorNamesThem) {
  write_manifest(deal);
  ASSERT_EQ(run(batch + "--solver ./mine --set turn=1 --out a").status, 0);
  EXPECT_EQ(refusal_of("seedjudge audit a --replay --json"), "missing_argument");
  EXPECT_EQ(run("seedjudge audit a --replay --solver ./mine").status, 0);
  EXPECT_EQ(run("seedjudge audit a --replay --solver ./mine --set turn=2").status, 1);
}

TEST_F(Folders, SolveForTigAndResumeOnlyTheirOwnOutputs) {
  write_manifest(deal);
  shell.write("s.json", R"({"player_id": "p", "block_id": "b", "algorithm_id": "a", "challenge_id": "c005",
                            "track_id": "n_h_edges=500"})");
  const std::string tig = "seedjudge tig run s.json r 0 --json --solver ./mine --out mine/outputs";
  EXPECT_EQ(run(tig).status, 0);
  EXPECT_EQ(run(tig).status, 0);
  EXPECT_EQ(refusal_of(tig + " --set turn=1"), "different_job");
  EXPECT_EQ(refusal_of("touch mine/new; " + tig), "different_job");
}

TEST_F(Folders, TakeTurnsInBenchWithSettingsOfTheirOwn) {
  write_manifest(deal);
  const Json rows = run("cp -r mine v:2; seedjudge bench hypergraph --track n_h_edges=1000 --seed s --repeats 1 --json "
                        "--set turn=1 --solver ./mine:turn=x/0 --solver ./v:2 --baseline ./v:2:turn=2")
                        .json()
                        .at("results");
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_EQ(rows[0].at("valid"), false);  // awk divides by zero.
  EXPECT_EQ(rows[1].at("fresh"), true);
  EXPECT_EQ(rows[1].at("baseline"), "./v:2:turn=2");
}

TEST_F(Folders, HoldAVirtualEnvironment) {
  if (run("cd mine && python3 -m venv --without-pip .venv").status != 0) GTEST_SKIP() << "no python3 with venv";
  ASSERT_EQ(run("cd mine; echo 'print(7)' > $(echo .venv/lib/python3*/site-packages)/seven.py\n"
                "printf '#!%s\\nimport seven' $(pwd -P)/.venv/bin/python > .venv/bin/tool; chmod +x .venv/bin/tool")
                .status,
            0);
  EXPECT_EQ(sight("python3 -m seven; tool; . .venv/bin/activate; python -m seven"), "7\n7\n7\n");
}

TEST_F(Folders, CannotPassTheUsersFilesOffAsAnInterpreter) {
  ASSERT_EQ(run("mkdir -p project/{bin,lib} mine/.venv mine/fake/{bin,lib/python3.11}; echo secret > project/lib/seed\n"
                "touch mine/fake/lib/python3.11/os.py; ln -s $PWD/project/lib mine/fake/include")
                .status,
            0);
  for (const char* home : {"project/bin", "mine/fake/bin"}) {
    shell.write("mine/.venv/pyvenv.cfg", "home = " + path_of(home));
    EXPECT_EQ(sight("cat " + path_of("project/lib/seed")), "") << home;
  }
}

TEST_F(Folders, HoldNodeModules) {
  if (run("node --version").status != 0) GTEST_SKIP() << "no node";
  ASSERT_EQ(
      run("mkdir -p mine/node_modules/seven; echo 'module.exports = 7' > mine/node_modules/seven/index.js").status, 0);
  EXPECT_EQ(sight("node -p 'require(\"se\" + \"ven\")'"), "7\n");
}

TEST_F(Folders, HoldJavaClasses) {
  if (run("command -v javac").status != 0) GTEST_SKIP() << "no javac";
  shell.write("mine/Main.java",
              "class Part { int n = 7; }\n"
              "class Main { public static void main(String[] a) { System.out.print(new Part().n); } }");
  write_manifest("build = javac Main.java\nrun = java Main");
  EXPECT_EQ(result().at("stdout_tail"), "7");
}

TEST_F(Folders, SeeACompilerInTheHomeFolderButNotItsCredentials) {
  ASSERT_EQ(run("mkdir -p home/.cargo/bin home/.rustup/toolchains; cd home; echo secret > .cargo/credentials.toml\n"
                "echo compiler > .rustup/toolchains/stable; ln -s rustup .cargo/bin/rustc; cd .cargo/bin\n"
                "printf '#!/bin/sh\\ncat ~/.rustup/toolchains/* ~/.cargo/cred*' > rustup; chmod +x rustup")
                .status,
            0);
  write_manifest("build = rustc > made; true\nrun = cat made");
  EXPECT_EQ(run("unset RUSTUP_HOME; HOME=$PWD/home PATH=$PWD/home/.cargo/bin:$PATH " + solve).json().at("stdout_tail"),
            "compiler\n");
}

}  // namespace
}  // namespace seedjudge::test
