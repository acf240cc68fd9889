import { escape } from 'html-escaper';
import { stampText, type Stamp } from '../stamp.js';

/** The colours, the type and the controls of every page. */
const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f8; --line: #d9dde3; --text: #1c2128; --faint: #5c6570;
  --good: #1a7f37; --bad: #c9252d; --odd: #8a5a00; --error: #8636c9; --link: #0b5cd0; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --panel: #1e232a; --line: #363d47; --text: #e3e7ec; --faint: #9aa4b0;
    --good: #56c271; --bad: #ff7b78; --odd: #dcab3c; --error: #c79bff; --link: #6fb0ff; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: .75rem 1.5rem 3rem; background: var(--page); color: var(--text);
  font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.4rem; color: var(--tone); overflow-wrap: anywhere; }
h2 { margin: 1rem 0 .35rem; font-size: .9rem; }
p { margin: .25rem 0; overflow-wrap: anywhere; }
a { color: var(--link); }
button, select, input { padding: .25rem .6rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--page); color: inherit; font: inherit; }
button, summary { cursor: pointer; }
table { border-collapse: collapse; }
th, td { padding: .2rem 1.25rem .2rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { color: var(--faint); font-weight: 500; }
.stamp { color: var(--faint); font-size: 12px; text-align: right; }
`;

export interface HtmlPage {
  /** Plain text. */
  title: string;
  stamp: Stamp;
  /** Markup, as is `body`. A style in it comes after the common one. */
  head?: string;
  body: string;
}

/** The frame of every page that we write. It says when and on which commit the page was made. */
export function htmlPage({ title, stamp, head = '', body }: HtmlPage): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)}</title>
<style>${STYLE}</style>
${head}
<body>
<p class="stamp">${escape(stampText(stamp))}</p>
${body}
</body>
</html>
`;
}

/** An element that gives a page's script its data. No text in the data can end the element. */
export function dataElement(id: string, data: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`;
}
