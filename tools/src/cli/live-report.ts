import { failureDetails, printable, remarkLines, resultLine, statusLines } from '../report/console.js';
import type { TestResult } from '../report/result.js';
import type { RunEvent } from '../run/events.js';

const SLOW_SECONDS = 5;

export interface LiveOptions {
  showErrorOutput: boolean;
  showTime: boolean;
  /** The arguments that reproduce the run's conditions. */
  conditions: readonly string[];
}

/** Prints results in upstream's form as they arrive and, on a terminal, a line that shows what is still running. */
export class LiveReport {
  private readonly running = new Map<string, { since: number; text: string | undefined }>();
  private readonly ticker: NodeJS.Timeout | undefined;
  private done = 0;

  constructor(
    private readonly total: number,
    private readonly options: LiveOptions,
  ) {
    this.info(`Found ${total} tests`);
    this.ticker = process.stderr.isTTY ? setInterval(() => this.print([]), 500).unref() : undefined;
  }

  readonly onEvent = (event: RunEvent): void => {
    if (event.type !== 'result') {
      this.running.set(event.project, {
        since: this.running.get(event.project)?.since ?? Date.now(),
        text: event.text,
      });
      return;
    }
    const { result } = event;
    const { showErrorOutput, showTime, conditions } = this.options;
    this.running.delete(event.project);
    this.done++;
    const details = result.failsRun ? failureDetails(result, conditions) : [];
    const output = result.output ? [printable(result.output.trimEnd())] : [];
    this.print([
      `INFO     ${resultLine(result, showTime)}`,
      ...output,
      ...(showErrorOutput ? details : details.slice(-1)),
    ]);
  };

  summarise(results: readonly TestResult[]): void {
    clearInterval(this.ticker);
    this.print([
      ...remarkLines(results).map((line) => `INFO     ${line}`),
      'INFO     Summary:',
      ...statusLines(results),
    ]);
  }

  info(text: string): void {
    this.print([`INFO     ${text}`]);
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
