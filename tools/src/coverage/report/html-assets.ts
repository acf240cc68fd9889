export const STYLE = `
:root { color-scheme: light dark; --yes: #2da44e; --no: #e5484d; --part: #d4a017; --exempt: #4c8dd6; --quiet: #8888; }
body { font: 15px/1.45 system-ui, sans-serif; margin: 1.5rem 2rem; }
h1 { font-size: 1.35rem; overflow-wrap: anywhere; }
h2 { font-size: 1.1rem; margin-top: 2rem; }
table { border-collapse: collapse; }
th, td { text-align: left; vertical-align: top; }
.list th, .list td { padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid var(--quiet); white-space: nowrap; }
.list b { display: inline-block; width: 4.6em; margin-right: .5em; text-align: right; }
.list td.wide { white-space: normal; }
.bar { display: inline-block; width: 6em; height: .65em; background: var(--no); }
.bar.empty { background: none; }
.bar span { display: block; height: 100%; background: var(--yes); }
.partial-report { border: 2px solid var(--no); border-radius: 4px; padding: .25rem 1rem; margin: 1rem 0; }
.partial-report li { white-space: pre-wrap; }
.legend span { padding: .1rem .5rem; }
.source { width: 100%; font: 13px/1.5 ui-monospace, monospace; }
.source td { padding: 0 .5rem; }
.source td:nth-child(-n + 2) { width: 1%; text-align: right; user-select: none; }
.source a { color: gray; text-decoration: none; }
.source .code { white-space: pre; }
.source .tests { width: 35%; font-family: system-ui, sans-serif; opacity: .75; }
.source tr:target { outline: 2px solid; }
.gap { display: block; font: italic 12px system-ui, sans-serif; }
button { font: inherit; padding: 0 .3em; cursor: pointer; }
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
