import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../support/folders.js';

export const PAGES = [
  'README.md',
  ...readdirSync(join(repository, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
];

export const readPage = (page) => readFileSync(join(repository, page), 'utf8');

const INLINE = /(?<=`)(?:[A-Z_]+=\S+ )?(?:npx|npm|node|nx|nx-ada|run-tests|update-session-test|alr|find) [^`\n]+(?=`)/g;

/** The commands of a page's blocks, then those in its prose and tables. */
export function commandsOf(page) {
  const text = readPage(page);
  const linesOf = (kind) =>
    [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].flatMap(([, each, block]) =>
      each === kind ? block.split('\n') : [],
    );
  return [
    ...linesOf('sh').filter(Boolean),
    ...linesOf('console').flatMap((line) => (line.startsWith('$ ') ? line.slice(2) : [])),
    ...(text.match(INLINE) ?? []),
  ];
}
