/** A fault in a trace. `near` is text of the trace that shows where it is. */
export class TraceError extends Error {
  constructor(
    message: string,
    readonly near = '',
  ) {
    super(message);
  }
}
