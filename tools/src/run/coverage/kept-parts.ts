import { join } from 'node:path';
import { KEPT_PART, type Method, type TestPart } from '../../coverage/model.js';
import { UsageError } from '../../errors.js';
import { listFolder, readJsonIfSound } from '../../files/read.js';

const REMEDY = 'Make it with "run-tests --coverage -d DIR".';

/** The parts in the working directories that a run has kept in `folder`. */
export function* keptParts(folder: string): Generator<TestPart> {
  for (const name of listFolder(folder).folders.filter((each) => !/^\.|\.libraries$/.test(each))) {
    const part = readJsonIfSound(join(folder, name, KEPT_PART)) as TestPart | undefined;
    if (!part) throw new UsageError(`COVERAGE_TRACES_DIR: ${join(folder, name)} has no coverage trace. ${REMEDY}`);
    yield part;
  }
}

export function keptMethod(folder: string): Method {
  for (const { coverage } of keptParts(folder))
    if (coverage) return { backEnd: coverage.backEnd, level: coverage.level };
  throw new UsageError(`COVERAGE_TRACES_DIR: ${folder} has no working directory with a coverage trace. ${REMEDY}`);
}
