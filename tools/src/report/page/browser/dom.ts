export type Child = Node | string | false | undefined;

const PAGE_SIZE = 200;

const TONES: [tone: string, verdicts: RegExp][] = [
  ['good', /^(pass(ed)?|agreed?|proved)$/i],
  ['bad', /^(fail(ed)?|disagreed?|unproved)$/i],
  ['error', /^error$/i],
  ['plain', /^(skip(ped)?|filtered)$/i],
];

/** The colour of a status, or of a row's verdict. */
export function toneOf(verdict: string): string {
  return TONES.find(([, verdicts]) => verdicts.test(verdict))?.[0] ?? 'odd';
}

/** Strings become text nodes, so nothing that a test printed is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function button(attributes: Record<string, string>, text: string, onClick: () => void): HTMLButtonElement {
  const made = element('button', attributes, text);
  made.addEventListener('click', onClick);
  return made;
}

export function verdictLabel(verdict: string, tone = toneOf(verdict)): HTMLElement {
  return element('span', { class: 'verdict', 'data-tone': tone }, verdict);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Fills `parent` a page at a time, which keeps long lists quick. Returns the button that adds the next page. */
export function paged<Item>(parent: HTMLElement, items: readonly Item[], render: (item: Item) => Node): HTMLElement {
  let shown = 0;
  const showMore = (): void => {
    parent.append(...items.slice(shown, shown + PAGE_SIZE).map(render));
    shown += PAGE_SIZE;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${(items.length - shown).toLocaleString('en')} left)`;
  };
  const more = button({ class: 'more' }, '', showMore);
  showMore();
  return more;
}

export function tableHead(columns: string[]): HTMLElement {
  return element('thead', {}, element('tr', {}, ...columns.map((column) => element('th', {}, column))));
}

export function tableRow(cells: Child[]): HTMLElement {
  return element('tr', {}, ...cells.map((cell) => element('td', {}, cell)));
}

export function pagedTable<Row>(columns: string[], rows: readonly Row[], cellsOf: (row: Row) => Child[]): HTMLElement {
  const body = element('tbody');
  const more = paged(body, rows, (row) => tableRow(cellsOf(row)));
  return element('div', { class: 'scroll' }, element('table', {}, tableHead(columns), body), more);
}

/** A toggle with a count for each verdict. It keeps `chosen` up to date; with none chosen, all are meant. */
export function verdictChips(
  counts: [string, number][],
  chosen: Set<string>,
  onChange: () => void,
  toneOfChip = toneOf,
): HTMLElement {
  const chips = counts.map(([verdict, count]) => {
    const attributes = { 'data-tone': toneOfChip(verdict), 'aria-pressed': String(chosen.has(verdict)) };
    const chip = button(attributes, `${verdict} ${count.toLocaleString('en')}`, () => {
      if (!chosen.delete(verdict)) chosen.add(verdict);
      chip.ariaPressed = String(chosen.has(verdict));
      onChange();
    });
    return chip;
  });
  return element('div', { class: 'chips' }, ...chips);
}
