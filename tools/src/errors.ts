/** The code under test is wrong. Ends a test with FAIL. */
export class TestFailure extends Error {}

/** A test could not be judged. Ends it with ERROR, which XFAIL never hides. */
export class TestError extends Error {}

/** There is nothing to judge, and that is no fault. Ends a test with SKIP. */
export class TestSkip extends Error {}

/** A command line or the workspace is wrong, so nothing can run. */
export class UsageError extends Error {
  constructor(
    message: string,
    readonly exitCode = 2,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}
