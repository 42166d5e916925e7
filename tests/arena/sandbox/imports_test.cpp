#include "tests/arena/sandbox/judging.hpp"

namespace seedjudge::test {
namespace {

class Shown : public Judging {
 protected:
  /// Which of the files beside it a script gets, in a line.
  std::string to(const std::string& name, const std::string& script) const {
    shell.write(name, script);
    std::string files = sight_of(concat(": ", name, "; find . -type f ! -name ", name, " | LC_ALL=C sort | cut -c 3-"));
    std::ranges::replace(files, '\n', ' ');
    return std::string{trim(files)};
  }

  void SetUp() override {
    Judging::SetUp();
    shell.run(
        "mkdir pkg lib; touch config.{py,js,rb,pm,lua,jl,R} helper.py pkg/{__init__.py,table} lib/{moves,other}.py;"
        "for name in engine libfast.so fast.cpython-312.so; do cp /bin/true $name; done");
  }
};

TEST_F(Shown, IsNothingThatOnlyACommentASentenceOrAVariableNames) {
  for (const auto& [name, script] : std::vector<std::pair<std::string, std::string>>{
           {"s.py", "# import config\nx = 1  # as in \"config.py\"\n"},
           {"s.py", "\"\"\"Usage:\nimport config\n'config.py'\n\"\"\"\n"},
           {"s.py", "config = engine = pkg = {'config': 1}\nprint('import config, or see config.py')\n"},
           {"s.py", "import json as config\nfrom os import config\nraise E from config\nx.config.py = 1\n"},
           {"s.py", "x = 'lib'\nimport moves\n"},
           {"s.sh", "# python3 config.py\nx=1 # ./engine\necho see config.py\n"},
           {"s.sh", ": <<'END'\nsee config.py\nEND\ncat >&2 <<-END\n\t./engine\n\tEND\n"},
           {"s.sh", "[ $# = 1 ] || { echo >&2 see config.py; exit 1; }\ncase $1 in -h) echo ./engine;; esac\n"},
           {"s.pl", "print 1;\n__END__\nuse config;\n"},
           {"s.js", "// require('./config')\n/* import './config.js' */\nimport config from 'fs';\n"},
           {"s.rb", "# require 'config'\n=begin\nrequire 'config'\n=end\n"},
           {"s.pl", "# use config;\n=pod\nuse config;\n=cut\n"},
           {"s.lua", "-- require 'config'\n--[[\nrequire 'config'\n]]\n"},
           {"s.jl", "#=\ninclude(\"config.jl\")\n=#\n"},
           {"s.R", "# source('config.R')\n"}})
    EXPECT_EQ(to(name, script), "") << script;
  EXPECT_EQ(sight_of("ls\n# config.py\n:"), "");
}

TEST_F(Shown, IsWhatAScriptImportsLoadsOrStarts) {
  for (const auto& [name, script, files] : std::vector<std::array<std::string, 3>>{
           {"s.py", "import os, config as c, \\\r\n helper\r\n", "config.py helper.py"},
           {"s.py", "\xEF\xBB\xBFimport config", "config.py"},
           {"s.py", "x = '#'; from config import helper\n", "config.py"},
           {"s.py", "def f():\n  from pkg.deep import (a,\n b)\n", "pkg/__init__.py pkg/table"},
           {"s.py", "from lib import (\n  moves,  # other\n)\nimport fast\n",
            "fast.cpython-312.so lib/moves.py libfast.so"},
           {"s.py", "importlib.import_module('config')\nx = 'helper'\n", "config.py"},
           {"s.py", "for name in ['helper']: importlib.import_module(name)\n", "helper.py"},
           {"s.py", "ctypes.CDLL(f'{here}/libfast.so')\n", "fast.cpython-312.so libfast.so"},
           {"s.py", "os.system('python3 helper.py 5')\n", "helper.py"},
           {"s.py", "run([sys.executable, '-m', 'helper'])\n", "helper.py"},
           {"s.py", "sys.path.insert(0, os.path.join(here, 'lib'))\nimport moves\n", "lib/moves.py"},
           {"s.sh", "exec \"$(dirname \"$0\")/engine\" $#\n", "engine fast.cpython-312.so libfast.so"},
           {"s.sh", "x=\"$(python3 helper.py)\"\npython3 -m config\n", "config.py helper.py"},
           {"s.sh", "cat <<END\nusage\nEND\necho go && python3 - <<END\nimport helper\nEND\n", "helper.py"},
           {"s.sh", "cat > t <<END\nimport helper\nEND\necho python3 config.py | sh\n", "config.py helper.py"},
           {"s.sh", "cd \"$(dirname \"$0\")/lib\"\npython3 moves.py\n", "lib/moves.py"},
           {"s.sh", "dir=${DIR:-lib}\npython3 \"${dir}/moves.py\"\n", "lib/moves.py"},
           {"s.py", "# old Mac\rimport config\r", "config.py"},
           {"s.js", "const c = require('./config');\n", "config.js"},
           {"s.rb", "require_relative 'config'\n", "config.rb"},
           {"s.pl", "use config;\n", "config.pm"},
           {"s.lua", "local c = require 'config'\n", "config.lua"},
           {"s.jl", "include(\"config.jl\")\n", "config.jl"},
           {"s.R", "source('config.R')\n", "config.R"}})
    EXPECT_EQ(to(name, script), files) << script;
}

TEST_F(Shown, IsWhatItsModulesImportInTurn) {
  shell.write("pkg/__init__.py", "from . import config\nimport lib.moves\n");
  shell.write("lib/moves.py", "import helper\n");
  EXPECT_EQ(to("s.py", "import pkg\n"), "helper.py lib/moves.py pkg/__init__.py pkg/table");
}

TEST_F(Shown, IsWhatTheCommandNamesInAFolderThatItEnters) {
  EXPECT_EQ(sight_of("cd lib && : moves.py && ls"), "moves.py\n");
}

TEST_F(Shown, IsTheLibrariesThatAProgramWasLinkedToFind) {
  shell.write("lib/answer.c", "int answer(void) { return 7; }");
  shell.write("pkg/main.c", "int answer(void); int main(void) { return answer(); }");
  if (shell.run("cc -shared -fPIC lib/answer.c -o lib/libanswer.so").status != 0) GTEST_SKIP() << "no C compiler";
  for (const std::string path : {"$PWD/lib", "'/nowhere:$ORIGIN/../lib',--disable-new-dtags"}) {
    shell.run("cc pkg/main.c -Llib -lanswer -o pkg/main -Wl,-rpath," + path);
    EXPECT_EQ(sight_of("pkg/main; echo $?"), "7\n") << path;
  }
}

TEST_F(Shown, IsNeverTheSigningKey) {
  if (shell.run("openssl genpkey -algorithm ed25519 -out key.pem").status != 0) GTEST_SKIP() << "no openssl";
  const std::string spy = "grep -q PRIVATE key.* && " + save_best;

  EXPECT_EQ(shell.run(command_for(spy, "--share . --out a")).status, 0);
  EXPECT_EQ(shell.run(command_for(spy, "--share . --out b --sign key.pem")).status, 1);
}

using Environments = Judging;

TEST_F(Environments, AreFoundHoweverTheCommandEntersThem) {
  SKIP_WITHOUT_PYTHON();
  if (shell.run("python3 -m venv --without-pip env").status != 0) GTEST_SKIP() << "no venv module";
  shell.run("mkdir extra; touch extra/installed.py $(echo env/lib/*/site-packages)/installed.py");
  shell.write("go.sh", "source \"$(dirname \"$0\")/env/bin/activate\"\nexec python3 \"$@\"\n");
  shell.write("far.sh", concat("V=", path_of("env"), "\n. $V/bin/activate\nexec python3 \"$@\"\n"));
  shell.write("default.sh", ". \"${VENV:-env}/bin/activate\"\nexec python3 \"$@\"\n");

  for (const std::string python :
       {"source env/bin/activate; python3", ": $$; source env/bin/activate; python3", "sh default.sh",
        ". env/bin/activate && python3", "PATH=$PWD/env/bin:$PATH python3", "V=env; . $V/bin/activate; python",
        "bash go.sh", "bash far.sh", "cd env; . bin/activate; python3",
        R"(bash -c 'source ./env/bin/activate; python3 "$@"' -)", "PYTHONPATH=extra python3"})
    EXPECT_EQ(sight_of(python + " -c 'import installed; print(1)'"), "1\n") << python;
}

TEST_F(Environments, ShowNothingThatTheirLinksLeadTo) {
  shell.run(
      "mkdir -p env/bin own; echo secret | tee own/history seed; touch env/pyvenv.cfg; ln -s ../own env/conda-meta; "
      "ln -s ../../seed env/bin/python3");
  shell.write("s.sh", ": env/bin/activate\ncat env/bin/python3 env/conda-meta/*; ls env/*.cfg\n");
  EXPECT_EQ(sight_of("sh s.sh"), "env/pyvenv.cfg\n");
}

TEST_F(Environments, AreFoundWhereAManagerKeepsThem) {
  shell.run(
      "mkdir -p .conda {.venv,envs/mine,envs/other}/{bin,lib,conda-meta}; "
      "ls -d $PWD/envs/* > .conda/environments.txt");
  const auto shown_by = [&](const std::string& command) {
    const std::string solver = concat(": ", command, "; ls -d .venv/lib envs/*/lib >&2 2>/dev/null");
    return shell.run("HOME=$PWD " + command_for(solver)).json().at("stderr_tail");
  };
  EXPECT_EQ(shown_by("conda activate mine"), "envs/mine/lib\n");
  EXPECT_EQ(shown_by("micromamba run -n other python"), "envs/other/lib\n");
  EXPECT_EQ(shown_by("uv run python"), ".venv/lib\n");
  EXPECT_EQ(shown_by("head -n mine"), "");
}

}  // namespace
}  // namespace seedjudge::test
