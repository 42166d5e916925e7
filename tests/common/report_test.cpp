#include <gtest/gtest.h>

#include "common/report/figures.hpp"
#include "common/report/render.hpp"

namespace seedjudge::test {
namespace {

using report::Document;
using report::Table;

Document small_report(const std::string& name) {
  const Table table =
      Table::of({{{"name", name, "who"}, {"seconds", 0.25, "time", pages::duration_figure}, {"note", {}, "note"}},
                 {{"name", "b", "who"}, {"seconds", {}, "time", pages::duration_figure}, {"note", {}, "note"}}});
  Document document;
  document.show(report::Role::verdict, "VALID  " + name);
  document.add(
      {{"count", 3, "how many"}, {"sizes", Facts{{"rows", 1.5}, {"square", true}}, "sizes"}, {"hidden", false}});
  document.add({{"", name, "for people"}, {"absent", {}, "absent"}});
  document.show(table);
  document.add("rows", table);
  document.csv = table;
  return document;
}

TEST(Report, GivesPeopleTheLabelledFieldsAndLeavesOutEmptyColumns) {
  EXPECT_EQ(rendered(small_report("a"), report::as_text),
            "VALID  a\n"
            "  how many    3\n"
            "  sizes       rows 1.5, square yes\n"
            "  for people  a\n"
            "  who    time\n"
            "  a    250 ms\n"
            "  b\n");
}

TEST(Report, GivesProgramsTheFieldsWithKeysUnrounded) {
  EXPECT_EQ(rendered(small_report("a"), report::as_json),
            R"({"format":1,"count":3,"sizes":{"rows":1.5,"square":true},"hidden":false,)"
            R"("rows":[{"name":"a","seconds":0.25},{"name":"b"}]})"
            "\n");
  EXPECT_EQ(rendered(small_report("a"), report::as_csv), "format,name,seconds,note\n1,\"a\",0.25,\n1,\"b\",,\n");
}

TEST(Report, GivesACountThatJsonWouldRoundAsText) {
  constexpr std::uint64_t exact = std::uint64_t{1} << 53;
  EXPECT_EQ(rendered(report::plain("", {{"a", exact}, {"b", exact + 1}}), report::as_json),
            "{\"format\":1,\"a\":9007199254740992,\"b\":\"9007199254740993\"}\n");
}

TEST(Report, KeepsAUsersTextAsTextInEveryForm) {
  Document document = small_report("=<b>\x1b[2J\n\"");
  document.show(report::Role::log, "fine\nVALID  forged\x1b");
  const std::string text = rendered(document, report::as_text);
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
  EXPECT_TRUE(text.starts_with("VALID  =<b>?[2J?\"\n"));
  EXPECT_TRUE(text.ends_with("  | fine\n  | VALID  forged?\n"));
  EXPECT_EQ(rendered(document, report::as_page).find("<b>"), std::string::npos);
  EXPECT_NE(rendered(document, report::as_csv).find("1,\"'=<b>\x1b[2J\n\"\"\",0.25"), std::string::npos);
}

TEST(Report, ShowsTheStartOfALongTableOnAPageAndSaysSo) {
  Document document;
  document.show(Table{5000, [](std::size_t index) { return report::Fields{{"", index, "index"}}; }});
  const std::string page = rendered(document, report::as_page);
  EXPECT_NE(page.find(">999<"), std::string::npos);
  EXPECT_EQ(page.find(">1000<"), std::string::npos);
  EXPECT_NE(page.find("the first 1000 of 5000 rows"), std::string::npos);
}

}  // namespace
}  // namespace seedjudge::test
