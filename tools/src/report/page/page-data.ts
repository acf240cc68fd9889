import type { Status, TestResult } from '../result.js';

export interface PageTest extends Omit<TestResult, 'key' | 'readsKey' | 'repeatable' | 'missingTools'> {
  group: string;
}

/** All that the page's script is given. */
export interface PageData {
  workspace: string;
  statuses: readonly Status[];
  problems: readonly string[];
  remarks: string[];
  tests: PageTest[];
}
