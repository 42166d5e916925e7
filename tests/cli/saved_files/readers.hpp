#pragma once

#include <map>
#include <ostream>

#include "tests/support/shell.hpp"

namespace seedjudge::test {

/// One kind of file that the program reads.
struct Reader {
  std::string name;
  std::string extension;
  std::string clean;
  /// Reads "$file", and prints JSON whose `field` stands for all that the file holds.
  std::string command;
  std::string field;
  char comment = '\0';
  /// For each spelling that this format does not allow, what the refusal says.
  std::map<std::string, std::string> refusals;
  bool takes_standard_input = true;

  /// The field, or else the error or the rejection.
  [[nodiscard]] std::string result(const Shell& shell, const std::string& prelude) const {
    shell.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1.5\n2 1 2e3\n");
    shell.write("triples.txt", "3,1 3,1 2,2\n4 2,2 3,1\n");
    const Outcome outcome = shell.run(concat(prelude, " seedjudge ", command, " --json"));
    const nlohmann::json json = outcome.json();
    if (outcome.status == 0) return json.at(field).dump();
    return concat("refused: ", json.value("error", json.value("reason", "")));
  }
  [[nodiscard]] std::string result_on(std::string_view bytes) const {
    const Shell shell;
    shell.write("saved" + extension, bytes);
    return result(shell, concat("file=saved", extension, ';'));
  }
};

inline void PrintTo(const Reader& reader, std::ostream* out) { *out << reader.name; }

inline std::vector<Reader> all_readers() {
  const std::string separators = "only spaces and tabs separate numbers";
  const std::string untitled =
      "line 1: the node's part is 'My', which is not a whole number; a title must start with %";
  const std::string no_banner = "line 1: found 'My' in place of a banner";
  const std::string settings = R"({"algorithm_id": "a", "block_id": "é", "challenge_id": "c005",)"
                               "\n"
                               R"( "player_id": "p", "track_id": "n_h_edges=128"})"
                               "\n";
  return {{"Hmetis",
           ".hgr",
           "2 3 11\n5 1 2\n7 2 3\n1\n2\n3\n",
           "generate hypergraph --input \"$file\"",
           "instance_hash",
           '%',
           {{"title", "a title must start with %"}, {"semicolons", separators}, {"commas", separators}}},
          {"Metis",
           ".graph",
           "3 2 1\n2 5\n1 5 3 7\n2 7\n",
           "generate hypergraph --track format=metis --input \"$file\"",
           "instance_hash",
           '%',
           {{"title", "a title must start with %"},
            {"semicolons", separators},
            {"commas", separators},
            {"blank_rows", "a blank line is a node with no neighbour, as line 2 is"}}},
          {"Partition",
           ".part",
           "0\n1\n1\n0\n",
           "verify hypergraph --input path.hgr --track parts=2 --solution \"$file\"",
           "solution_hash",
           '%',
           {{"title", untitled}}},
          {"FixFile",
           ".fix",
           "-1\n0\n-1\n1\n",
           "generate hypergraph --input path.hgr --track parts=2 --input \"$file\"",
           "instance_hash",
           '%',
           {{"title", untitled}}},
          {"Coordinates",
           ".mtx",
           "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 1.5\n2 1 -2e3\n",
           "generate spgemm --input \"$file\"",
           "instance_hash",
           '%',
           {{"title", no_banner},
            {"commas", "line 1: found '%%MatrixMarket,matrix"},
            {"semicolons", "in place of a banner"}}},
          {"Array",
           ".mtx",
           "%%MatrixMarket matrix array real general\n1 2\n0.5\n1e-3\n",
           "generate transpose --input \"$file\"",
           "instance_hash",
           '%',
           {{"title", no_banner}, {"commas", "in place of a banner"}, {"semicolons", "in place of a banner"}}},
          {"MatrixAnswer",
           ".mtx",
           "%%MatrixMarket matrix coordinate real general\n2 2 2\n2 2 3e3\n1 1 3000\n",
           "verify spgemm --input a.mtx --solution \"$file\"",
           "solution_hash",
           '%',
           {{"title", no_banner}, {"commas", "in place of a banner"}, {"semicolons", "in place of a banner"}}},
          {"Triples",
           ".txt",
           "3,1 2,2 2,1,1\n5 3,2 3,2\n",
           "generate kronecker --input \"$file\"",
           "instance_hash",
           '#',
           {{"title", "line 1: unexpected 'My"}, {"commas", "line 1: the parts are out of order"}}},
          {"Coefficients",
           ".txt",
           "1\n0\n",
           "verify kronecker --input triples.txt --solution \"$file\"",
           "solution_hash",
           '#',
           {{"title", "line 1: the coefficient is 'My"}}},
          {"KroneckerTable",
           ".csv",
           "lambda,mu,nu,g\n[2],[2],[2],1\n[2],\"[1,1]\",\"[1,1]\",1\n",
           "verify kronecker --track n=2 --solution \"$file\"",
           "solution_hash",
           '#',
           {{"title", "or the CSV heading"}}},
          {"Graph6",
           ".g6",
           "C~\nD~{\n",
           "generate census --input \"$file\"",
           "instance_hash",
           '#',
           {{"title", "line 1: 'My' has 2 letters, but graph6"}}},
          {"Colourings",
           ".txt",
           "census-solution 1\nC] 0 1 2 3\n",
           "verify census --input <(echo C]) --solution \"$file\"",
           "solution_hash",
           '#',
           {{"title", "line 1: 'My' has 2 letters"}, {"commas", "is not graph6"}, {"semicolons", "is not graph6"}}},
          {"ContestFile",
           ".ini",
           "title=é€\n[main]\nchallenge = hypergraph\ntrack = n_h_edges=128\n",
           R"sh(contest check --data "$(mkdir "$file.d"; cp "$file" "$file.d/contest.ini"; echo "$file.d")")sh",
           "title",
           '#',
           {{"title", "line 1: expected KEY = VALUE"},
            {"commas", "line 3: unknown key"},
            {"semicolons", "line 3: unknown key"}},
           /*takes_standard_input=*/false},
          {"TigSettings",
           ".json",
           settings,
           "tig seed \"$file\" 00 0",
           "seed",
           '\0',
           {{"title", "line 1: not JSON"},
            {"commas", "line 1: not JSON"},
            {"semicolons", "line 1: not JSON"},
            {"upper_case", "the field 'algorithm_id' is missing"}},
           /*takes_standard_input=*/false}};
}

}  // namespace seedjudge::test
