import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import type { Stage } from '../scenario/stage.ts';
import { sumoEnvironment } from './installation.ts';
import { APPROACH_RANGE, HALTING_SPEED } from './simulator.ts';
import { helperOf, type Toolchain } from './toolchain.ts';
import { Watchdog } from './watchdog.ts';

const KEPT_STDERR_CHARACTERS = 8000;

export interface Reply {
  /** SUMO threw, and the process that answered is about to exit. */
  readonly error?: string;
  /** A branch is over and its parent has the channel again. Empty if it left when asked to. */
  readonly ended?: string;
  /** The helper itself is gone; this says how it ended. */
  readonly gone?: string;
}

function replyIn(line: string): Reply | undefined {
  try {
    return line === '' ? undefined : (JSON.parse(line) as Reply);
  } catch {
    return undefined;
  }
}

/**
 * The C++ helper and the channel to it. A request is a line of tab-separated fields, the first of
 * which addresses the main run (`@0`) or a branch. A reply is a line of JSON. Both sides skip
 * lines that they cannot use, so the channel recovers from a branch that dies at any moment.
 */
export class HelperProcess {
  private readonly child: ChildProcess;
  private readonly channel: Duplex;
  private readonly exited: Promise<string>;
  /** Replies that have come and were not yet asked for, and the start of the next one. */
  private readonly replies: Reply[] = [];
  private partial = '';
  private onReply: ((reply: Reply) => void) | undefined;
  /** The answer to everything, once the helper is gone. */
  private lastReply: Reply | undefined;
  private readonly watchdog = new Watchdog((seconds) => this.endHungProcess(seconds));
  private stderr = '';
  /** Why a process is being killed, which says more than how it ended. */
  private stall: string | undefined;
  /** Whether a branch has the channel. */
  isBranched = false;

  constructor(toolchain: Toolchain, { sumoOptions, folder, isMetered, generatorVersion }: Stage) {
    const range = isMetered ? APPROACH_RANGE : 0;
    const meterSettings = [range, HALTING_SPEED, generatorVersion ?? 0].map(String);
    this.child = spawn(helperOf(toolchain), [...meterSettings, ...sumoOptions], {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      // Huge pages for what helper/allocator.h leaves to malloc, such as the lanes' random generators.
      env: { GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1', ...sumoEnvironment(toolchain.sumo) },
    });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_CHARACTERS);
    });
    this.exited = new Promise((resolve) => {
      this.child.on('error', (error) => resolve(error.message));
      this.child.on('close', (status, signal) => resolve(signal ?? `status ${String(status)}`));
    });
    this.channel = this.child.stdio[3] as Duplex;
    // readline and its iterator cost more than most replies do.
    this.channel.setEncoding('utf8').on('data', (text: string) => this.readLines(text));
    void this.exited.then((gone) => {
      this.lastReply = { gone };
      this.deliver(this.lastReply);
    });
    // A broken channel means a dead helper, which `receive` reports.
    this.channel.on('error', () => undefined);
  }

  send(address: number, ...requests: (readonly (string | number)[])[]): void {
    this.channel.write(requests.map((fields) => `@${address}\t${fields.join('\t')}\n`).join(''));
  }

  /** The next reply. A process that takes too long over it is killed, and the reply says so. */
  async receive(timeoutFactor?: number): Promise<Reply> {
    const reply = await this.watchdog.watch(this.nextReply(), timeoutFactor);
    const { stall } = this;
    if (reply.gone !== undefined) return { gone: stall ?? reply.gone };
    if (reply.ended === undefined) return reply;
    this.isBranched = false;
    this.stall = undefined;
    return { ended: stall ?? reply.ended };
  }

  /** A branch goes first. If its parent then says nothing either, that is the one that hangs. */
  private endHungProcess(seconds: number): void {
    this.child.kill(this.isBranched && this.stall === undefined ? 'SIGUSR1' : 'SIGKILL');
    this.stall = `no answer for ${seconds} s`;
  }

  private readLines(text: string): void {
    const lines = (this.partial + text).split('\n');
    this.partial = lines.pop() ?? '';
    for (const line of lines) {
      const reply = replyIn(line);
      if (reply) this.deliver(reply);
    }
  }

  private deliver(reply: Reply): void {
    if (this.onReply) this.onReply(reply);
    else this.replies.push(reply);
    this.onReply = undefined;
  }

  private nextReply(): Promise<Reply> {
    return new Promise((resolve) => {
      const ready = this.replies.shift() ?? this.lastReply;
      if (ready) resolve(ready);
      else this.onReply = resolve;
    });
  }

  /** Kills the helper if it still runs, and returns the end of what SUMO printed. */
  async stop(): Promise<string> {
    this.watchdog.stop();
    this.child.kill('SIGKILL');
    this.channel.destroy();
    await this.exited;
    return this.stderr;
  }
}
