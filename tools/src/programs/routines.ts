import { basename, relative } from 'node:path';
import { remember } from '../files/memo.js';
import type { Routine } from '../report/result.js';
import { routineLines } from '../report/routines.js';
import type { TestRun } from '../steps/test-run.js';
import type { ProbeEvent } from './events.js';
import { filesOfTest } from './test-files.js';

const UNFINISHED = 'The routine did not finish: the program ended in it, or its Set_Up raised an exception.';

/** What one process has reported so far. */
interface Progress {
  openSuites: number;
  last?: Routine;
  startedAt?: number;
}

/** The message of an event that ends a routine, and the base name and the line of its place. */
function faultOf({ kind, fields }: ProbeEvent): [message: string, file?: string, line?: string] {
  const [, , first = '', second = '', third] = fields;
  if (kind === 'failed') return [first, second, third];
  const [, file, line] = /([\w~-]+\.ad[sb]):(\d+)/.exec(second) ?? [];
  return [`raised ${first}${second && ` : ${second}`}`, file, line];
}

/** The routines that the events tell of, and whether every suite that began also came to its end. */
export function routinesIn(events: readonly ProbeEvent[]): { routines: Routine[]; isComplete: boolean } {
  const routines: Routine[] = [];
  const processes = new Map<string, Progress>();
  for (const event of events) {
    const { kind, seconds, fields } = event;
    const progress = remember(processes, event.process, (): Progress => ({ openSuites: 0 }));
    if (kind === 'enter' || kind === 'leave') progress.openSuites += kind === 'enter' ? 1 : -1;
    if (!['start', 'passed', 'failed', 'raised'].includes(kind)) continue;
    const name = fields.slice(0, 2).filter(Boolean).join(' : ');
    const { last, startedAt } = progress;
    // One routine may fail several assertions. After an exception in Set_Up_Case, routines fail without a start.
    const isFurther = kind === 'failed' && last?.name === name && last.verdict !== 'passed';
    let routine = last;
    if (!routine || kind === 'start' || (startedAt === undefined && !isFurther))
      routines.push((routine = progress.last = { name, verdict: 'failed', message: '', seconds: 0 }));
    progress.startedAt = kind === 'start' ? seconds : undefined;
    if (kind === 'start') {
      routine.message = UNFINISHED;
      continue;
    }
    if (startedAt !== undefined) Object.assign(routine, { name, message: '', seconds: seconds - startedAt });
    if (kind === 'passed') routine.verdict = 'passed';
    else {
      const [message, file, line] = faultOf(event);
      if (routine.message) routine.message += `\n${file ?? ''}:${Number(line)}: ${message}`;
      else Object.assign(routine, { message }, file && { place: { file, line: Number(line) } });
    }
  }
  return { routines, isComplete: [...processes.values()].every(({ openSuites }) => openSuites === 0) };
}

/** Adds routines to the test's findings. One that runs again gets a number, as CI services merge those of one name. */
export function recordRoutines(run: TestRun, found: readonly Routine[]): void {
  if (found.length === 0) return;
  const { findings, setting } = run;
  const paths = new Map(filesOfTest(run).map(([path, { origin }]) => [basename(path), origin?.path ?? path]));
  const routines = (findings.routines ??= []);
  const taken = new Set(routines.map(({ name }) => name));
  const repeats = new Map<string, number>();
  for (const { place, message, ...routine } of found) {
    let name = routine.name;
    while (taken.has(name)) {
      repeats.set(routine.name, (repeats.get(routine.name) ?? 1) + 1);
      name = `${routine.name} (${repeats.get(routine.name) ?? 0})`;
    }
    taken.add(name);
    const path = place && paths.get(place.file);
    const file = path ? relative(setting.libraries.workspace.root, path) : place?.file;
    routines.push({
      ...routine,
      name,
      message: run.mask(message),
      ...(place && file && { place: { ...place, file } }),
    });
  }
  const passed = routines.filter(({ verdict }) => verdict === 'passed').length;
  Object.assign(findings.counts, { passed, failed: routines.length - passed });
  findings.output = routineLines(routines).join('\n');
}
