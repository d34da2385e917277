// The page's style sheet. It follows the system's choice of light or dark, and uses only the system's fonts.

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f8fa; --line: #d1d9e0; --text: #1f2328; --faint: #59636e;
  --red: #cf222e; --red-tint: #ffebe9; --red-mark: #ffc1c0;
  --green: #1a7f37; --green-tint: #dafbe1; --green-mark: #9be9a8;
  --amber: #8a5c00; --amber-tint: #fff8c5; --blue: #0969da;
  --mono: 0.8125rem/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0d1117; --panel: #161b22; --line: #3d444d; --text: #e6edf3; --faint: #9198a1;
    --red: #ff7b72; --red-tint: #2d1517; --red-mark: #78262a;
    --green: #3fb950; --green-tint: #12261e; --green-mark: #1c5a30;
    --amber: #e3b341; --amber-tint: #2b2111; --blue: #58a6ff;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 76rem; margin: 0 auto; padding: 1rem 1rem 4rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--text); font: 0.9375rem/1.5 system-ui, sans-serif;
}
header { display: flex; flex-wrap: wrap; gap: 0 1rem; align-items: baseline; margin-bottom: 0.75rem; }
header a { margin-left: auto; color: var(--blue); }
h1 { margin: 0; font-size: 1.375rem; }
h2 { margin: 1.75rem 0 0.5rem; padding-bottom: 0.25rem; border-bottom: 1px solid var(--line); font-size: 1.125rem; }
p, ul, pre, table, dl, blockquote { margin: 0.625rem 0; }
code, pre, dd { font: var(--mono); }
h2 code { font-size: 1rem; font-weight: inherit; }
pre {
  max-height: 24rem; overflow: auto; padding: 0.625rem 0.75rem; border-radius: 6px;
  background: var(--panel); white-space: pre-wrap;
}
summary { cursor: pointer; }
table { border-collapse: collapse; }
th, td { padding: 0.25rem 0.625rem; border: 1px solid var(--line); text-align: left; vertical-align: top; }
small, dt, output, .aside, .time, .answer, .axis { color: var(--faint); font-size: 0.8125rem; }

.verdict { padding: 0.375rem 1rem; border-left: 6px solid var(--amber); border-radius: 6px; background: var(--amber-tint); }
.verdict.success { border-color: var(--green); background: var(--green-tint); }
.verdict.failure { border-color: var(--red); background: var(--red-tint); }
.verdict > p:first-child > strong:first-child { font-size: 1.125rem; }
.verdict blockquote { border-top: 1px solid var(--line); }
.findings > details { margin: 0.5rem 0; }
.findings table { display: block; overflow-x: auto; overflow-wrap: normal; }
.findings td code { overflow-wrap: anywhere; }
.findings th { background: var(--panel); }
.findings p { max-height: 24rem; overflow: auto; }
.findings blockquote { padding-left: 1rem; border-left: 4px solid var(--blue); }

#filter:not([hidden]) {
  position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0.375rem 1rem; align-items: center;
  padding: 0.5rem 0; border-bottom: 1px solid var(--line); background: var(--page);
}
#filter [type=search] {
  flex: 1 1 16rem; padding: 0.25rem 0.5rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--panel); color: inherit; font: inherit;
}
.test { border-bottom: 1px solid var(--line); content-visibility: auto; contain-intrinsic-size: auto 2.125rem; }
.test[open] { contain-intrinsic-size: auto 30rem; }
.headline { display: flex; flex-wrap: wrap; gap: 0.125rem 0.5rem; align-items: baseline; padding: 0.375rem 0; }
.headline .time { margin-left: auto; }
h3.headline { margin: 0.75rem 0 0; border-bottom: 1px dashed var(--line); font: inherit; }
.test summary { list-style: none; outline-offset: -2px; }
.test summary::-webkit-details-marker { display: none; }
.test summary:hover { background: var(--panel); }
.test > summary::before, .step > summary > :first-child::before {
  content: '▸'; display: inline-block; width: 0.875rem; color: var(--faint);
}
.test[open] > summary::before, .step[open] > summary > :first-child::before { content: '▾'; }
.name { max-width: calc(100% - 6.25rem); font-weight: 600; }
.status { width: 4.25rem; border-radius: 4px; font-size: 0.8125rem; font-weight: 600; text-align: center; }
.status.failed { background: var(--red); color: var(--page); }
.status.partial { background: var(--amber-tint); color: var(--amber); outline: 1px dashed; outline-offset: -1px; }
.status.passed { background: var(--green-tint); color: var(--green); }
.status.skipped { background: var(--panel); color: var(--faint); }
.tag { padding: 0 0.5rem; border: 1px solid var(--line); border-radius: 1rem; color: var(--faint); font-size: 0.75rem; }
.stand-in { color: var(--amber); }
.body { padding: 0 0 0.5rem 1.375rem; }
.message { border-left: 3px solid var(--red); }
.note { white-space: pre-wrap; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.125rem 1rem; }
dd { margin: 0; white-space: pre-wrap; }

.changes { width: 100%; table-layout: fixed; }
.changes caption { padding-bottom: 0.25rem; font-size: 0.8125rem; font-weight: 600; text-align: left; }
.changes thead { font-size: 0.8125rem; }
.changes tbody :is(th, td) { font: var(--mono); white-space: pre-wrap; }
.changes .request { background: var(--panel); }
.changes em { color: var(--faint); }
.recorded { background: var(--red-tint); }
.sent { background: var(--green-tint); }
mark { border-radius: 2px; background: var(--red-mark); color: inherit; }
.sent mark { background: var(--green-mark); }

.timeline { margin: 0.75rem 0; font-size: 0.8125rem; }
.row { display: grid; grid-template-columns: minmax(0, 1fr) 4.5rem 5.5rem 30%; column-gap: 0.5rem; }
.step .row:nth-child(even) { background: var(--panel); }
.row code { padding-block: 2px; font-size: 0.75rem; }
.step .row code { padding-left: 0.875rem; }
.row .answer { text-align: right; }
.row .time { grid-column: 3; text-align: right; }
.axis { grid-column: 4; display: flex; justify-content: space-between; }
.track { position: relative; min-height: 1.375rem; border-inline: 1px solid var(--line); }
.track i { position: absolute; top: 0.375rem; height: 0.5rem; min-width: 2px; border-radius: 2px; background: var(--blue); }
summary .track i { top: 0.25rem; height: 0.75rem; background: var(--faint); }
.fault, .fault .answer { color: var(--red); }
.fault .track i { background: var(--red); }

@media (max-width: 44rem) {
  .body { padding-left: 0; }
  .row { grid-template-columns: 4.5rem 5.5rem minmax(0, 1fr); }
  .row > :first-child { grid-column: 1 / -1; }
  .row .time { grid-column: 2; }
  .axis { grid-column: 3; }
  .changes tr { display: grid; grid-template-columns: 1fr 1fr; }
  .changes tbody th { grid-column: 1 / -1; }
  .changes thead th:first-child { display: none; }
}
`;
