#include "common/random.hpp"
#include "common/report/figures.hpp"
#include "common/report/plot.hpp"
#include "common/report/render.hpp"
#include "common/text.hpp"
#include "runs/compare/comparison_report.hpp"
#include "tests/runs/compare/entrants.hpp"

namespace seedjudge::test {
namespace {

using pages::Scale;
using Ticks = std::vector<double>;

std::string rendered(const Comparison& comparison, report::Renderer render) {
  return report::rendered(report_of(comparison), render);
}

std::string comparison_page(const Comparison& comparison) { return rendered(comparison, report::as_page); }

TEST(Html, EscapesTextAndAttributesOnce) {
  const pages::Html link = pages::element("a", {{"title", "\"><x y='"}}, "<b>&\x1b");
  EXPECT_EQ(pages::element("p", link + pages::element("br", "")).markup(),
            "<p><a title=\"&quot;&gt;&lt;x y=&#39;\">&lt;b&gt;&amp;&#xfffd;</a><br></p>");
}

TEST(Figures, KeepTheWholePartAndAFewDigits) {
  EXPECT_EQ(pages::figure(-1234567.8), "-1,234,568");
  EXPECT_EQ(pages::figure(999.99), "1,000");
  EXPECT_EQ(pages::figure(0.0123456), "0.01235");
  EXPECT_EQ(pages::figure(1e300), "1e+300");
  EXPECT_EQ(pages::signed_figure(2.5), "+2.5");
  EXPECT_EQ(pages::duration_figure(0.99999), "1 s");
  EXPECT_EQ(pages::duration_figure(0.01234), "12.3 ms");
}

TEST(Scale, HasRoundTicks) {
  EXPECT_EQ(Scale(3, 97, Scale::Kind::linear).ticks(), (Ticks{0, 20, 40, 60, 80, 100}));
  EXPECT_EQ(Scale(0, 2, Scale::Kind::whole).ticks(), (Ticks{0, 1, 2}));
  EXPECT_EQ(Scale(1, 17, Scale::Kind::logarithmic).ticks(), (Ticks{1, 2, 5, 10, 20}));
  EXPECT_EQ(Scale(3, 900, Scale::Kind::logarithmic).ticks(), (Ticks{1, 10, 100, 1000}));
  EXPECT_DOUBLE_EQ(Scale(1, 100, Scale::Kind::logarithmic).place(10), 0.5);
}

TEST(Scale, CoversAnyRangeWithAFewTicks) {
  Random random{5};
  const auto any_size = [&] { return std::pow(10, random.below(3000) / 100.0 - 12); };
  for (int trial = 0; trial < 6000; ++trial) {
    const auto kind = static_cast<Scale::Kind>(trial % 3);
    const double least = any_size() * (kind != Scale::Kind::logarithmic && trial % 2 == 0 ? -1 : 1);
    const double most = least + (trial % 5 == 0 ? 0 : any_size());
    const Ticks ticks = Scale{least, most, kind}.ticks();
    ASSERT_TRUE(ticks.size() >= 2 && ticks.size() <= 8) << least << ' ' << most;
    const double slack = 1e-6 * (ticks.back() - ticks.front());
    ASSERT_TRUE(slack > 0 && ticks.front() <= least + slack && ticks.back() >= most - slack) << least << ' ' << most;
  }
}

TEST(Plot, PutsPointsWhereTheAxesSay) {
  const auto drawn = [](pages::Mark mark) {
    return draw(pages::Plot{.y = {.includes = {0}}, .series = {{.mark = mark, .points = {{0, 2}, {5, 5}, {10, 10}}}}})
        .markup();
  };
  EXPECT_TRUE(contains(drawn(pages::Mark::line), R"(d="M0 800L500 500L1000 0")"));
  EXPECT_TRUE(contains(drawn(pages::Mark::steps), R"(d="M0 800L500 800L500 500L1000 500L1000 0")"));
  EXPECT_TRUE(contains(drawn(pages::Mark::dots), R"(d="M0 800h.1M500 500h.1M1000 0h.1")"));
}

TEST(ComparisonPage, IsSelfContainedAndKeepsNamesAsText) {
  ComparedRun odd = entrant_with("<script>x</script>", {1, failed_merit, 3});
  odd.solver = odd.instances = "<img src=x>";
  odd.processors = {"<img src=x>"};
  const std::string page =
      comparison_page(compare_entrants("<img>", Ranking::quality, {odd, entrant_with("b", {2, 2, 2})}));
  for (const char* absent : {"<script", "<img", "<link", "http", "url(", "style=\""})
    EXPECT_FALSE(contains(page, absent)) << absent;
  for (const char* present :
       {"Performance profile", "Quality against time", "&lt;script&gt;x&lt;/script&gt; against b"})
    EXPECT_TRUE(contains(page, present));
}

TEST(ComparisonPage, HasOnlyRealNumbersWhenThereIsLittleToShow) {
  const Ticks failures(8, failed_merit);
  for (const Ranking ranking : {Ranking::quality, Ranking::time})
    for (const Ticks& first : {Ticks{0}, Ticks(8, -5), failures})
      for (const Ticks& second : {Ticks(8, -5), failures}) {
        const Comparison comparison =
            compare_entrants("test", ranking, {entrant_with("a", first), entrant_with("b", second)});
        const std::string text = comparison_page(comparison) + rendered(comparison, report::as_json);
        for (const char* absent : {"nan", "inf<", "inf%", "null", "2147483648"})
          EXPECT_FALSE(contains(text, absent)) << absent;
      }
}

TEST(ComparisonPage, StaysSmallForAHundredThousandInstances) {
  Random random{6};
  std::vector entrants(2, timed_entrant("run", 100'000, Seconds{1}));
  for (ComparedRun& entrant : entrants)
    for (InstanceResult& result : entrant.results) {
      result.quality = random.below(100'000);
      result.seconds = Seconds{std::exp(random.below(10'000) / 1000.0)};
    }
  EXPECT_LT(comparison_page(compare_entrants("test", Ranking::quality, entrants)).size(), 250'000);
}

TEST(ComparisonCsv, HoldsNoFormula) {
  ComparedRun odd = entrant_with("=1+1", {-7, failed_merit});
  odd.solver = "@run \"a,b\"";
  const std::string csv =
      rendered(compare_entrants("test", Ranking::quality, {odd, entrant_with("b", {2, 2})}), report::as_csv);
  EXPECT_TRUE(contains(csv, R"(,0,"'=1+1","'@run ""a,b""",true,,-7,1)"));
  EXPECT_TRUE(contains(csv, R"(,1,"'=1+1","'@run ""a,b""",false,"crashed",,1)"));
}

}  // namespace
}  // namespace seedjudge::test
