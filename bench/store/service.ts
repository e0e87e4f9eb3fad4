import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning, onExit } from '../../src/base/scratch.ts';
import { GREENFORK, megabytesOf } from '../generation/measure.ts';

/** For children to notice that their parent has gone. */
const ORPHAN_SECONDS = 30;
const INTERRUPTED = 128 + constants.signals.SIGINT;
const KEPT_CHARACTERS = 4000;

/** A command that should run until it is stopped, in a process group of its own. */
export class Service {
  readonly name: string;
  private child: ChildProcess;
  private said = '';

  constructor(private readonly args: readonly string[]) {
    this.name = args[0] ?? '';
    this.child = this.start();
    onExit(() => this.signalGroup('SIGKILL'));
  }

  /** With its children. */
  megabytes(): number {
    return megabytesOf(this.pid());
  }

  /** Kills it, and starts it again. */
  async crash(how: 'alone' | 'with its children'): Promise<void> {
    await this.end(() =>
      how === 'alone' ? this.child.kill('SIGKILL') : this.signalGroup('SIGKILL'),
    );
    this.child = this.start();
  }

  /** As Ctrl-C does. */
  async stop(): Promise<void> {
    await this.end(() => this.signalGroup('SIGINT'));
    if (this.child.exitCode !== INTERRUPTED) this.fail('did not stop cleanly');
  }

  private start(): ChildProcess {
    const [program = '', ...words] = GREENFORK;
    const child = spawn(program, [...words, ...this.args], {
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    child.stderr.on('data', (more: Buffer) => {
      this.said = (this.said + more.toString()).slice(-KEPT_CHARACTERS);
    });
    return child;
  }

  private async end(signal: () => unknown): Promise<void> {
    if (this.child.exitCode !== null || this.child.signalCode !== null) this.fail('has ended');
    const exited = once(this.child, 'exit');
    signal();
    await exited;
    for (let waited = 0; isRunning(-this.pid()); waited++) {
      if (waited === ORPHAN_SECONDS) this.fail('has left a process behind');
      await sleep(1000);
    }
  }

  private pid(): number {
    return this.child.pid ?? this.fail('could not be started');
  }

  private signalGroup(signal: NodeJS.Signals): void {
    if (isRunning(-this.pid())) process.kill(-this.pid(), signal);
  }

  private fail(fault: string): never {
    throw new Error(`${this.name} ${fault}:\n${this.said}`);
  }
}
