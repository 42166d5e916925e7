#include "common/report/html.hpp"

namespace seedjudge::pages {

// The series colours follow Okabe and Ito, whose hues stay apart for colour-blind readers.
std::string_view stylesheet() {
  return R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1a2029; --soft: #566070; --rule: #dfe3e9; --accent: #0a66b2;
  --good: #0b7552; --bad: #b93a12; --warn: #9a6700; --warn-card: #fff8e5;
  --s0: #0072b2; --s1: #d55e00; --s2: #009e73; --s3: #b8559a; --s4: #b07d00; --s5: #3d9fd6; --s6: #6b5bd2; --s7: #555e6b;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --card: #1a2029; --ink: #e6eaf0; --soft: #9ca8b8; --rule: #2f3845; --accent: #6cb6ff;
    --good: #4fd1a1; --bad: #ff9470; --warn: #e3b341; --warn-card: #2b2413;
    --s0: #56a8f0; --s1: #f58a42; --s2: #35c79c; --s3: #e08fc5; --s4: #e6c13d; --s5: #9bdcf5; --s6: #a598f5; --s7: #aab3c0;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 70rem; margin: 0 auto; padding: 2rem 1rem 4rem; background: var(--page); color: var(--ink);
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif;
  overflow-wrap: anywhere;
}
h1 { margin: 0 0 .25rem; font-size: clamp(1.4rem, 4vw, 2rem); line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.2rem; letter-spacing: -.01em; }
h3 { margin: 1.5rem 0 .5rem; font-size: 1rem; }
a { color: var(--accent); text-underline-offset: .15em; }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1.25rem; margin-bottom: 1.5rem; }
nav a { font-weight: 600; text-decoration: none; }
ul { padding-left: 1.25rem; }
li { margin: .35rem 0; }
.legend li { margin: 0; }
footer { margin-top: 3rem; }
code, pre, .hash { font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: .85em; }
pre { padding: .75rem 1rem; white-space: pre-wrap; }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .35rem 1.25rem; }
dt { color: var(--soft); overflow-wrap: normal; }
dd { margin: 0; }
.lead { margin: 0 0 1.5rem; color: var(--soft); }
.note, footer { color: var(--soft); font-size: .875rem; }
.good { color: var(--good); }
.bad { color: var(--bad); }
pre, figure, .table, .verdict, .warning { background: var(--card); border: 1px solid var(--rule); border-radius: .6rem; }
.verdict, .warning { margin: .75rem 0; padding: .85rem 1.1rem; border-left: .3rem solid var(--accent); }
.verdict { font-size: 1.1rem; }
.warning { background: var(--warn-card); border-left-color: var(--warn); }

.table { margin: .75rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .925rem; font-variant-numeric: tabular-nums; }
th, td { padding: .55rem .85rem; text-align: left; vertical-align: baseline; unicode-bidi: isolate; }
th { color: var(--soft); font-size: .8rem; font-weight: 600; vertical-align: bottom; overflow-wrap: normal; }
td { border-top: 1px solid var(--rule); }
.number { text-align: right; }
td.number { white-space: nowrap; }
@media (max-width: 46rem) {
  thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden; }
  table, tbody, tr { display: block; }
  tr { padding: .5rem 0; }
  tr + tr { border-top: 1px solid var(--rule); }
  td, td.number {
    display: flex; justify-content: space-between; align-items: baseline; gap: 1rem; padding: .15rem .85rem; border: 0;
    text-align: right; white-space: normal;
  }
  td::before { content: attr(data-heading); flex: none; max-width: 50%; color: var(--soft); font-size: .8rem; text-align: left; }
  td:first-child { font-weight: 600; }
}

.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 27rem), 1fr)); gap: 1rem; }
figure { margin: 1rem 0; padding: 1rem; min-width: 0; break-inside: avoid; }
.plots figure { display: flex; flex-direction: column; margin: 0; }
figcaption { flex: auto; }
figcaption strong, figcaption .note { display: block; }
.axis { color: var(--soft); font-size: .8rem; font-weight: 600; }
.axis.y { margin-top: .75rem; }
.axis.x { padding-left: 4rem; text-align: center; }
.frame { padding: .9rem 1.1rem 1.6rem 4rem; }
.frame > svg { display: block; width: 100%; height: 15rem; }
svg { overflow: visible; }
svg text { fill: var(--soft); font-size: .75rem; font-variant-numeric: tabular-nums; }
svg line { stroke: var(--rule); shape-rendering: crispEdges; }
svg line.rule { stroke: var(--soft); }
svg path { fill: none; stroke: var(--colour); stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
path.lines { stroke-dasharray: var(--dash, none); }
path.dots { stroke-width: 7; stroke-linecap: var(--cap, round); stroke-opacity: .75; }
path.dots.many { stroke-width: 3; stroke-opacity: .55; }
path.bars { fill: var(--colour); stroke-width: 1; fill-opacity: .7; }
.legend { display: flex; flex-wrap: wrap; gap: .15rem 1.1rem; margin: .6rem 0 0; padding: 0; list-style: none; font-size: .85rem; }
.swatch { width: 1.5rem; height: .7rem; margin-right: .4rem; }
.s0 { --colour: var(--s0); }
.s1 { --colour: var(--s1); --dash: 7 3; --cap: square; }
.s2 { --colour: var(--s2); --dash: 2 3; }
.s3 { --colour: var(--s3); --dash: 9 3 2 3; --cap: square; }
.s4 { --colour: var(--s4); }
.s5 { --colour: var(--s5); --dash: 7 3; --cap: square; }
.s6 { --colour: var(--s6); --dash: 2 3; }
.s7 { --colour: var(--s7); --dash: 9 3 2 3; --cap: square; }
)css";
}

}  // namespace seedjudge::pages
