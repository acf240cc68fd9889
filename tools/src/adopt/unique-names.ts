/** Names each item by the first of its candidates that no other item has in the same place, or has taken. */
export function uniqueNames<Item>(items: readonly Item[], candidatesOf: (item: Item) => string[]): Map<Item, string> {
  const clean = (name: string): string =>
    name
      .toLowerCase()
      .replaceAll(/[^\w.-]+/g, '-')
      .replace(/^[.-]+/, '');
  const candidates = new Map(items.map((item) => [item, candidatesOf(item).map(clean)]));
  const counts = new Map<string, number>();
  for (const names of candidates.values())
    for (const [place, name] of names.entries())
      counts.set(`${place} ${name}`, (counts.get(`${place} ${name}`) ?? 0) + 1);
  const chosen = new Map<Item, string>();
  const taken = new Set(['']);
  for (const [item, names] of candidates) {
    let name = names.find((each, place) => counts.get(`${place} ${each}`) === 1 && !taken.has(each));
    for (let number = 1; name === undefined || taken.has(name); number++)
      name = `${names.at(-1) || 'unnamed'}-${number}`;
    taken.add(name);
    chosen.set(item, name);
  }
  return chosen;
}
