/** What the coverage pages add to the common style. */
export const COVERAGE_STYLE = `
:root { --yes: #2da44e; --no: #e5484d; --part: #d4a017; --exempt: #4c8dd6; --quiet: #8888; }
.list { margin: .75rem 0; }
.list th, .list td { white-space: nowrap; }
.list b { display: inline-block; width: 4.6em; margin-right: .5em; text-align: right; }
.list td.wide { white-space: normal; }
.bar { display: inline-block; width: 6em; height: .65em; background: var(--no); }
.bar.empty { background: none; }
.bar span { display: block; height: 100%; background: var(--yes); }
.partial-report { border: 2px solid var(--no); border-radius: 4px; padding: .25rem 1rem; margin: 1rem 0; }
.partial-report li { white-space: pre-wrap; }
.legend span { padding: .1rem .5rem; }
.source { width: 100%; font: 13px/1.5 ui-monospace, monospace; }
.source td { padding: 0 .5rem; border: 0; }
.source td:nth-child(-n + 2) { width: 1%; text-align: right; user-select: none; }
.source a { color: var(--faint); text-decoration: none; }
.source .code { white-space: pre; }
.source .tests { width: 35%; font-family: system-ui, sans-serif; opacity: .75; }
.source tr:target { outline: 2px solid; }
.gap { display: block; font: italic 12px system-ui, sans-serif; }
button { padding: 0 .3em; }
.cline-yes { background: color-mix(in srgb, var(--yes) 14%, transparent); }
.cline-no { background: color-mix(in srgb, var(--no) 32%, transparent); }
.cline-partial { background: color-mix(in srgb, var(--part) 32%, transparent); }
.cline-undetermined { background: var(--quiet); }
.cline-exempted { background: color-mix(in srgb, var(--exempt) 22%, transparent); }
`;

/** A line names its first few tests, and keeps all of them as bits, so that a page does not grow with the suite. */
export const SCRIPT = `
document.addEventListener('click', ({ target }) => {
  if (!target.dataset.tests) return;
  const bits = BigInt('0x' + target.dataset.tests);
  target.parentElement.textContent = TESTS.filter((_, index) => (bits >> BigInt(index)) & 1n).join(', ');
});
`;
