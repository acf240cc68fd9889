import { stringify } from 'yaml';

/** The files of a test of the package P, or of what the settings name. */
export const contractTest = (name, settings, sources) => ({
  [`tests/${name}/test.yaml`]: stringify({ driver: 'contract', subject: 'P', ...settings }, { lineWidth: 0 }),
  ...Object.fromEntries(Object.entries(sources).map(([path, content]) => [`tests/${name}/${path}`, content])),
});

/** The subprograms of a result, by their verdicts. */
export function verdictsOf({ tables, message }) {
  if (!tables) return message;
  const verdicts = {};
  for (const { verdict, cells } of tables[0].rows) (verdicts[verdict] ??= []).push(cells[0]);
  return verdicts;
}
