import { asArguments } from '../options/read.js';
import { failureDetails, printable, remarkLines, resultLine, statusLines } from '../report/console.js';
import type { FinishedRun } from '../run/finish.js';
import type { RunEvent } from '../run/run-tickets.js';
import type { RunOptions } from '../suite/run-options.js';

const SLOW_SECONDS = 5;

interface LiveOptions {
  showErrorOutput: boolean;
  showTime: boolean;
}

/** Prints results in upstream's form as they arrive and, on a terminal, a line that shows what is still running. */
export class LiveReport {
  private readonly running = new Map<string, { since: number; text: string | undefined }>();
  private ticker: NodeJS.Timeout | undefined;
  private done = 0;

  constructor(
    private total: number,
    private conditions: RunOptions,
    private readonly options: LiveOptions,
  ) {
    this.print([`INFO     Found ${total} tests`]);
    this.tick();
  }

  /** For `watch`: another round begins, with this many results to come. */
  restart(total: number, conditions: RunOptions): void {
    this.total = total;
    this.conditions = conditions;
    this.done = 0;
    this.running.clear();
    this.print(['', `INFO     Running ${total} tests`]);
    this.tick();
  }

  /** For `watch`: nothing more comes until the next round. */
  pause(lines: readonly string[]): void {
    clearInterval(this.ticker);
    this.total = 0;
    this.print([...lines, 'INFO     Waiting for changes']);
  }

  readonly onEvent = (event: RunEvent): void => {
    if (event.type === 'warning') {
      this.print([`WARNING  ${event.text}`]);
      return;
    }
    if (event.type !== 'result') {
      const since = this.running.get(event.name)?.since ?? Date.now();
      this.running.set(event.name, { since, text: event.type === 'progress' ? event.text : undefined });
      return;
    }
    const { result } = event;
    const { showErrorOutput, showTime } = this.options;
    this.running.delete(result.name);
    this.done++;
    const details = result.failsRun ? failureDetails(result, asArguments(this.conditions)) : [];
    const output = result.output ? [printable(result.output.trimEnd())] : [];
    this.print([
      `INFO     ${resultLine(result, showTime)}`,
      ...output,
      ...(showErrorOutput ? details : details.slice(-1)),
    ]);
  };

  summarise({ results, problems }: FinishedRun): void {
    clearInterval(this.ticker);
    this.print([
      ...remarkLines(results).map((line) => `INFO     ${line}`),
      'INFO     Summary:',
      ...statusLines(results),
      ...problems.map((problem) => `ERROR    ${printable(problem)}`),
    ]);
  }

  private tick(): void {
    clearInterval(this.ticker);
    this.ticker = process.stderr.isTTY ? setInterval(() => this.print([]), 500).unref() : undefined;
  }

  private print(lines: readonly string[]): void {
    const text = lines.map((line) => `${line}\n`).join('');
    process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}${this.statusLine()}` : text);
  }

  private statusLine(): string {
    if (this.done >= this.total) return '';
    const slow = [...this.running].flatMap(([name, { since, text }]) => {
      const seconds = Math.floor((Date.now() - since) / 1000);
      return seconds >= SLOW_SECONDS || text ? [`${name} (${seconds} s${text ? `, ${text}` : ''})`] : [];
    });
    const line = `[${this.done}/${this.total}] ${this.running.size} running${slow.length > 0 ? `: ${slow.join(', ')}` : ''}`;
    return printable(line).slice(0, (process.stderr.columns || 80) - 1);
  }
}
