import { closest } from 'fastest-levenshtein';
import { TestError } from '../errors.js';
import type { TestFolder } from '../suite/discover.js';
import { locateKey } from '../suite/test-yaml.js';
import type { Driver } from './driver.js';
import { aunit } from './aunit/aunit.js';
import { build } from './build/build.js';
import { compileCheck } from './compile-check/compile-check.js';
import { contract } from './contract/contract.js';
import { diff } from './diff/diff.js';
import { exec } from './exec/exec.js';
import { expect } from './expect/expect.js';
import { legacy } from './legacy/legacy.js';
import { libraryReplay } from './library-replay/library-replay.js';
import { proof } from './proof/proof.js';
import { property } from './property/property.js';
import { script } from './script/script.js';
import { trace } from './trace/trace.js';
import { versions } from './versions/versions.js';
import { why3Driver } from './why3/why3.js';

export const DRIVERS: readonly Driver[] = [
  // One line a driver.
  aunit,
  build,
  compileCheck,
  contract,
  diff,
  exec,
  expect,
  legacy,
  libraryReplay,
  proof,
  property,
  script,
  trace,
  versions,
  why3Driver,
];

export const PUBLIC_DRIVERS: readonly Driver[] = DRIVERS.filter(({ internal }) => !internal);

export function driverOf(test: TestFolder): Driver {
  if (test.problem !== undefined) throw new TestError(test.problem);
  const isInferred = test.yaml.fields.driver === undefined;
  const driver = (isInferred ? DRIVERS : PUBLIC_DRIVERS).find(({ name }) => name === test.driver);
  if (driver) return driver;
  const names = PUBLIC_DRIVERS.map(({ name }) => name);
  throw new TestError(
    `${locateKey(test.yaml, ['driver'])}: driver: unknown driver "${test.driver ?? ''}" ` +
      `(did you mean "${closest(test.driver ?? '', names)}"?). The drivers are: ${names.join(', ')}`,
  );
}
