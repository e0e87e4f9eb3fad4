import { type ChildProcess, fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { range } from 'es-toolkit';
import { type ErrorCode, GreenforkError, systemCode, withHint } from './errors.ts';
import { onSignOfLife } from './signs-of-life.ts';

type Reply =
  | { kind: 'alive' }
  | { kind: 'progress'; share: number }
  | { kind: 'question'; number: number; question: unknown }
  | { kind: 'done'; result: unknown }
  | { kind: 'failed'; message: string; code: ErrorCode | undefined; stack: string | undefined };

type Order = { kind: 'job'; job: unknown } | { kind: 'answer'; number: number; answer: unknown };

/** Carries a worker's question to its parent, for what only the parent holds. */
export type OnQuestion = (question: unknown) => Promise<unknown>;

/** Told the share of the work that is done, from 0 to 1. */
export type OnProgress = (share: number) => void;

/** How long a worker has to exit by itself, which lets it remove its scratch folders. */
const EXIT_TIMEOUT_MS = 5000;

/** A worker passes on no more than one sign of life in this time. */
const SIGN_INTERVAL_MS = 250;

export interface PoolOptions {
  /** A module that calls `serveJobs`. */
  readonly entry: string;
  readonly workers: number;
  readonly onProgress: OnProgress;
  /** Told each line that a worker prints. */
  readonly onOutput: (line: string) => void;
  readonly onQuestion?: OnQuestion;
  readonly signal: AbortSignal;
}

/** A child process that runs one job at a time. */
export class WorkerProcess {
  /** Rises for as long as its jobs move on. */
  signsOfLife = 0;
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private failJob: (error: unknown) => void = () => undefined;

  /** `entry` is a module that calls `serveJobs`. It shares the cores with `workers` in all. */
  constructor(entry: string, onOutput: (line: string) => void, workers = 1) {
    const threads = Math.max(1, Math.floor(availableParallelism() / workers));
    this.child = fork(entry, {
      env: { OMP_NUM_THREADS: String(threads), ...process.env },
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // The flags of the caller's Node, such as --inspect or --input-type, are not meant for ours.
      execArgv: [],
    });
    this.child.on('error', (error) => this.failJob(error));
    this.exited = new Promise((resolve) => {
      // A process that could not be started has no id, and never exits.
      if (this.child.pid === undefined) resolve();
      this.child.on('exit', (status, signal) => {
        const message = `A worker process ended (${signal ?? `status ${String(status)}`}). Run the same command again; if memory is short, with fewer --workers.`;
        this.failJob(new GreenforkError('system', message));
        resolve();
      });
    });
    for (const input of [this.child.stdout, this.child.stderr])
      if (input) createInterface({ input }).on('line', onOutput);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  get isAlive(): boolean {
    // Its end may be known before that of its channel.
    const { connected, exitCode, signalCode } = this.child;
    return connected && exitCode === null && signalCode === null;
  }

  run(job: object, onProgress: OnProgress, onQuestion?: OnQuestion): Promise<unknown> {
    const { child } = this;
    const answerTo = async (number: number, question: unknown): Promise<void> => {
      const order: Order = { kind: 'answer', number, answer: await onQuestion?.(question) };
      // The callback swallows the failure to reach a worker that has been ended meanwhile.
      child.send(order, () => undefined);
    };
    return new Promise((resolve, reject) => {
      this.failJob = reject;
      child.removeAllListeners('message').on('message', (reply: Reply) => {
        try {
          if (reply.kind === 'alive') this.signsOfLife += 1;
          else if (reply.kind === 'progress') onProgress(reply.share);
          else if (reply.kind === 'question') answerTo(reply.number, reply.question).catch(reject);
          else if (reply.kind === 'done') resolve(reply.result);
          else if (reply.code) throw new GreenforkError(reply.code, reply.message);
          else throw Object.assign(new Error(reply.message), { stack: reply.stack });
        } catch (error) {
          this.failJob(error);
        }
      });
      child.send({ kind: 'job', job } satisfies Order);
    });
  }

  /** Resolves once the process is gone. A job under way fails. */
  async end(): Promise<void> {
    if (this.isAlive) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), EXIT_TIMEOUT_MS);
    await this.exited;
    clearTimeout(timer);
  }
}

/**
 * Runs jobs on worker processes and returns their results in order. A failure or the signal stops
 * them all. No process is left when it settles.
 */
export async function runJobs(jobs: readonly object[], options: PoolOptions): Promise<unknown[]> {
  const { entry, onOutput, signal } = options;
  signal.throwIfAborted();
  const results: unknown[] = [];
  const waiting = jobs.entries();
  let jobsDone = 0;
  const count = Math.min(options.workers, jobs.length);
  const workers = range(count).map(() => new WorkerProcess(entry, onOutput, count));
  const drain = async (worker: WorkerProcess): Promise<void> => {
    for (const [index, job] of waiting) {
      let counted = 0;
      const onProgress = (share: number): void => {
        jobsDone += share - counted;
        counted = share;
        options.onProgress(jobsDone / jobs.length);
      };
      results[index] = await worker.run(job, onProgress, options.onQuestion);
      onProgress(1);
    }
  };
  const endAll = (): Promise<unknown> => Promise.all(workers.map((worker) => worker.end()));
  const cancel = (): void => void endAll();
  signal.addEventListener('abort', cancel);
  try {
    await Promise.all(workers.map(drain));
    return results;
  } finally {
    signal.removeEventListener('abort', cancel);
    await endAll();
  }
}

/** The worker's side of `runJobs`. */
export function serveJobs(
  work: (job: unknown, onProgress: OnProgress, askParent: OnQuestion) => Promise<unknown>,
): void {
  // The callback swallows the failure to reach a parent that is gone; `disconnect` follows.
  const reply = (message: Reply): void => void process.send?.(message, () => undefined);
  // However the parent ends, its channel closes.
  process.on('disconnect', () => process.exit(0));
  // Ctrl-C reaches every process of the terminal. The parent decides what happens.
  process.on('SIGINT', () => undefined);
  // Exiting, unlike dying, removes the scratch folders.
  for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
  let signedAt = -Infinity;
  // By the clock, since busy work keeps a timer from firing.
  onSignOfLife(() => {
    if (performance.now() - signedAt < SIGN_INTERVAL_MS) return;
    signedAt = performance.now();
    reply({ kind: 'alive' });
  });
  const waiting = new Map<number, (answer: unknown) => void>();
  let questions = 0;
  const askParent: OnQuestion = (question) =>
    new Promise((resolve) => {
      waiting.set(++questions, resolve);
      reply({ kind: 'question', number: questions, question });
    });
  process.on('message', (order: Order) => {
    if (order.kind === 'answer') {
      waiting.get(order.number)?.(order.answer);
      waiting.delete(order.number);
      return;
    }
    let reported = 0;
    const onProgress = (share: number): void => {
      if (share - reported < 0.02) return;
      reported = share;
      reply({ kind: 'progress', share });
    };
    work(order.job, onProgress, askParent).then(
      (result) => reply({ kind: 'done', result }),
      (error: unknown) => {
        const known = error instanceof GreenforkError ? error.code : undefined;
        const code = systemCode(error) === undefined ? known : 'system';
        const stack = error instanceof Error ? error.stack : undefined;
        reply({ kind: 'failed', message: withHint(error), code, stack });
      },
    );
  });
}
