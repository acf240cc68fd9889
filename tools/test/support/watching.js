const RESULT = /^INFO +(PASS|FAIL|ERROR|SKIP) +(?:\d+m\d+s +)?([\w-]+)/gm;
const WAITING = 'INFO     Waiting for changes\n';

/** `nx-ada watch`, running in a TestWorkspace. */
export class Watching {
  /** What it has printed that `next` has not yet given. */
  unread = '';
  lastResultAt = 0;
  #hasEnded = false;
  #notify = () => undefined;

  constructor(workspace, args = [], options = {}) {
    this.process = workspace.command('nx-ada', ['watch', ...args], options);
    this.process.stderr.on('data', (chunk) => {
      this.unread += chunk;
      if (String(chunk).match(RESULT)) this.lastResultAt = performance.now();
      this.#notify();
    });
    void this.process.then(() => {
      this.#hasEnded = true;
      this.#notify();
    });
  }

  /** What it prints until it next waits, and the tests with a result in that, in order. */
  async next() {
    while (!this.unread.includes(WAITING)) {
      if (this.#hasEnded) throw new Error(`watch has ended:\n${this.unread}`);
      await new Promise((resolve) => (this.#notify = resolve));
    }
    const text = this.unread.slice(0, this.unread.indexOf(WAITING));
    this.unread = this.unread.slice(text.length + WAITING.length);
    const lines = text.matchAll(RESULT);
    return { text, results: [...lines].map(([, status, name]) => `${status} ${name}`) };
  }

  stop() {
    this.process.kill('SIGINT');
    return this.process;
  }
}
