export const STYLE = `
body { max-width: 76rem; }
select { max-width: 14rem; }
pre, code, td { font: 12.5px/1.45 ui-monospace, monospace; }
pre { max-height: 32rem; margin: 0; padding: .5rem .75rem; overflow: auto; border-radius: 6px; background: var(--panel); }
td { white-space: pre-wrap; overflow-wrap: break-word; max-width: 44rem; }

[data-tone=good] { --tone: var(--good); } [data-tone=bad] { --tone: var(--bad); } [data-tone=odd] { --tone: var(--odd); }
[data-tone=error] { --tone: var(--error); } [data-tone=plain] { --tone: var(--faint); }
.verdict, pre [data-tone] { color: var(--tone); }
.verdict { font-weight: 600; }
.faint { color: var(--faint); }
.problem { padding: .4rem .75rem; border-left: 4px solid var(--bad); background: var(--panel); white-space: pre-wrap; }
.scroll { overflow-x: auto; }
.more { margin: .5rem 0; }
.link { padding: 0; border: 0; background: none; color: var(--link); text-align: left; }

.controls, .chips { display: flex; flex-wrap: wrap; gap: .4rem; align-items: center; }
.controls { margin: .75rem 0; }
.controls input { flex: 1; min-width: 9rem; }
.chips button { border-radius: 1rem; color: var(--tone); font-weight: 600; }
.chips [aria-pressed=true] { border-color: var(--tone); background: var(--tone); color: var(--page); }
nav { display: flex; gap: 1.25rem; border-bottom: 1px solid var(--line); }
nav button { padding: .35rem 0; border: 0; border-bottom: 2px solid transparent; border-radius: 0; color: var(--faint); }
nav [aria-pressed=true] { border-color: var(--link); color: var(--text); font-weight: 600; }

.test { border-bottom: 1px solid var(--line); }
.test summary { display: grid; grid-template-columns: 4.25rem minmax(0, 1fr) 6rem 7.5rem; gap: .5rem; padding: .3rem 0; }
.test summary:hover { background: var(--panel); }
.test summary > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.test summary > :first-child::before { content: '\\25b8\\a0'; color: var(--faint); }
.test[open] summary > :first-child::before { content: '\\25be\\a0'; }
.test summary > :last-child { text-align: right; }
.name { margin-right: .75rem; }
.evidence { padding: 0 0 1rem 4.75rem; }
.message { white-space: pre-wrap; }

.assurance { margin-top: .75rem; }
.assurance table { width: 100%; }
.assurance th, .assurance td .verdict, .assurance td .link { white-space: nowrap; }
.units :is(th, td):nth-child(n + 3):nth-child(-n + 8) { text-align: right; }
.unit td { background: var(--panel); }
.unit td:first-child { padding-left: 1.25rem; }
.subprograms td:first-child, .foot td { padding-left: 2.25rem; }
.foot:has(.more[hidden]) { display: none; }
.fold { margin-left: -1rem; padding: 0; border: 0; background: none; text-align: left; }
.fold::before { display: inline-block; width: 1rem; content: '\\25b8'; color: var(--faint); }
.fold[aria-expanded=true]::before { content: '\\25be'; }
.why { max-height: 12rem; margin-top: .2rem; padding-left: .5rem; overflow: auto; border-left: 2px solid var(--line); }

.lanes { position: relative; margin-bottom: .35rem; background: var(--panel); }
.lanes div { position: absolute; min-width: 1px; overflow: hidden; background: var(--tone); color: var(--page);
  box-shadow: inset -1px -1px 0 var(--page); font-size: 11px; line-height: 19px; text-indent: 3px; white-space: nowrap;
  cursor: pointer; }
.lanes .thin { box-shadow: none; }
.axis { display: flex; font-size: 11px; }
.axis span { flex: 1; padding-right: 3px; border-right: 1px solid var(--faint); text-align: right; }
@media (max-width: 40rem) {
  .test summary { grid-template-columns: 4.25rem minmax(0, 1fr); }
  .test summary > :nth-child(n + 3) { display: none; }
  .evidence { padding-left: 0; }
}
`;
