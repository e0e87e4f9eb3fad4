import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import type { Duplex, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { invert, noop } from 'es-toolkit';
import { onExit } from '../../base/scratch.ts';
import { Watchdog } from '../../sumo/simulator/watchdog.ts';
import { CHANNEL_DESCRIPTOR, type Failure, type Loaded, type Reply } from './messages.ts';
import { decisionSeconds, hungFor, LOADING_FACTOR } from './time-limit.ts';

/** A host ends by itself when its channel closes, and has this long to write out its files. */
const EXIT_SECONDS = 1;

const LONGEST_LINE = 2000;
const MOST_LINES = 10_000;

/**
 * Runs its arguments, tells their exit status on descriptor 4, and then kills its process group, with
 * all that the policy has started. That descriptor closes however this process ends, and a policy
 * that is stuck in a loop is then killed too.
 */
const SUPERVISOR = `
{ read -r line <&4; sleep ${EXIT_SECONDS}; kill -9 0; } 3<&- >/dev/null 2>&1 &
watcher=$!
"$@" 4<&-
status=$?
exec 2>/dev/null
kill -9 $watcher
wait
trap '' PIPE
echo $status >&4
kill -9 0`;

function endingOf(status: string): Failure {
  // A shell gives 128 and the number of the signal.
  const signal = invert(constants.signals)[Number(status) - 128];
  const how = signal ?? (status === '' ? 'killed' : `exit status ${status}`);
  return { failure: `ended its process without an answer (${how}).` };
}

/** Passes on lines of a limited length, without what would move a terminal's cursor. */
function readLines(output: Readable, onLine: (line: string) => void): void {
  let rest = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (rest + chunk).split(/[\r\n]/).map((line) => line.slice(0, LONGEST_LINE));
    rest = lines.pop() ?? '';
    for (const line of lines) onLine(stripVTControlCharacters(line));
  });
  output.on('end', () => onLine(stripVTControlCharacters(rest)));
}

/**
 * The process that a policy file runs in. Its answers have a descriptor of their own, so nothing that
 * it prints is taken for one. Once it has hung or ended, every question gets that failure.
 */
export class HostProcess {
  /** Its first message. */
  readonly loaded: Promise<Loaded | Failure>;
  private readonly shell: ChildProcess;
  private readonly channel: Duplex;
  private readonly ended: Promise<void>;
  private readonly watchdog: Watchdog;
  /** Why it was killed, or how it ended. */
  private failure: Failure | undefined;
  private hasEnded = false;
  private isBusy = false;
  private receive: (message: unknown) => void = noop;
  private latest: Promise<unknown>;
  private linesPrinted = 0;

  constructor(
    command: readonly string[],
    private readonly onOutput: (line: string) => void,
    signal: AbortSignal,
  ) {
    let factor = LOADING_FACTOR;
    this.watchdog = new Watchdog(
      (seconds) => this.kill(hungFor(seconds * factor)),
      decisionSeconds(),
    );
    this.shell = spawn('/bin/sh', ['-c', SUPERVISOR, 'greenfork-policy', ...command], {
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
      // A group of its own, which the terminal's Ctrl-C does not reach.
      detached: true,
    });
    this.channel = this.shell.stdio[CHANNEL_DESCRIPTOR] as Duplex;
    // Writing to a host that has ended fails, and `ended` tells why.
    createInterface({ input: this.channel })
      .on('error', noop)
      .on('line', (line) => this.take(line));
    this.channel.on('error', noop);
    for (const output of [this.shell.stdout, this.shell.stderr])
      if (output) readLines(output, (line) => this.print(line));
    const cancel = (): void => void this.end();
    signal.addEventListener('abort', cancel);
    // An idle host ends by itself when this process does. A busy one would be slow to notice.
    const forget = onExit(() => {
      if (this.isBusy) this.kill();
    });
    this.ended = this.awaitEnd().finally(() => {
      signal.removeEventListener('abort', cancel);
      forget();
    });
    this.loaded = this.next<Loaded>(factor);
    this.latest = this.loaded.then(() => (factor = 1));
  }

  /** Questions are put one at a time, so each has the whole time limit. */
  ask(question: string): Promise<Reply> {
    const reply = this.latest.then(() => {
      if (this.failure) return this.failure;
      this.channel.write(`${question}\n`);
      return this.next<Reply>();
    });
    this.latest = reply;
    return reply;
  }

  /** Resolves once the process is gone. */
  async end(): Promise<void> {
    this.failure ??= { failure: 'was stopped.' };
    this.channel.end();
    const timer = setTimeout(() => this.kill(), EXIT_SECONDS * 1000);
    await this.ended;
    clearTimeout(timer);
  }

  private next<Message>(factor = 1): Promise<Message | Failure> {
    const message = new Promise<Message | Failure>((resolve) => {
      this.receive = resolve as (message: unknown) => void;
    });
    this.isBusy = true;
    return this.watchdog.watch(message, factor).finally(() => (this.isBusy = false));
  }

  private take(line: string): void {
    if (this.failure) return;
    try {
      this.receive({ ...(JSON.parse(line) as object) });
    } catch {
      const failure = `wrote to descriptor ${CHANNEL_DESCRIPTOR}, which is Greenfork's.`;
      this.kill({ failure });
    }
  }

  private print(line: string): void {
    if (line.trim() === '' || ++this.linesPrinted > MOST_LINES + 1) return;
    const isShown = this.linesPrinted <= MOST_LINES;
    this.onOutput(isShown ? line : `(what it prints after ${MOST_LINES} lines is not shown)`);
  }

  private kill(failure?: Failure): void {
    this.failure ??= failure;
    const { pid } = this.shell;
    if (pid !== undefined && !this.hasEnded) process.kill(-pid, 'SIGKILL');
  }

  private async awaitEnd(): Promise<void> {
    const { shell } = this;
    const status = text(shell.stdio[4] as Readable).catch(() => '');
    const closed = new Promise((resolve) => shell.on('close', resolve));
    await new Promise((resolve) => shell.on('exit', resolve).on('error', resolve));
    this.hasEnded = true;
    this.watchdog.stop();
    // Its last prints come before the news of its end, unless a daemon of its own holds the pipes.
    await Promise.race([closed, sleep(EXIT_SECONDS * 1000, undefined, { ref: false })]);
    for (const stream of shell.stdio) stream?.destroy();
    const ending = endingOf((await status).trim());
    this.failure ??= ending;
    this.receive(this.failure);
  }
}
