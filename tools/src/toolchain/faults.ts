/** What a tool prints when the fault is its own, the machine's or that of its set-up, with the words for each. */
const FAULTS: [sign: RegExp, meaning: string][] = [
  [
    /(can't find a (native )?toolchain|no compiler for language|RTS path not valid|no runtime)/i,
    'The compiler or the run-time library that the project asks for is not installed',
  ],
  [/\bld(\.\w+)?: cannot find -l/, 'A library is not installed'],
  [/GNAT BUG DETECTED|internal compiler error|out of memory allocating|virtual memory exhausted/, 'A tool crashed'],
  [
    /^[\w.+-]+: (error: )?(unrecognized (command.line )?option|invalid switch|illegal (option|switch))/,
    'A tool refused a switch',
  ],
];

/** The reason why a tool that failed could not judge the code, if its output shows one. */
export function faultIn(output: string): string | undefined {
  // A message about a source may quote any words.
  const lines = output.split('\n').filter((line) => !/^\S+:\d+:\d+: (error|warning|low|medium|high|info)\b/.test(line));
  for (const [sign, meaning] of FAULTS) {
    const line = lines.find((each) => sign.test(each));
    if (line !== undefined) return `${meaning}: ${line.replaceAll(/^[+=\s]+|[+=\s]+$/g, '')}`;
  }
  return undefined;
}
