import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { sumoEnvironment } from '../installation.ts';

const KEPT_STDERR_CHARACTERS = 8000;

/**
 * Runs its arguments, and kills them when its standard input closes, as it does however the driver
 * ends. SUMO itself would wait for its connection for ever. Every child is reaped, since a container
 * may have no init to do that. Descriptor 3 becomes the program's standard input.
 */
const TETHER = `
exec 4<&0
"$@" <&3 3<&- 4<&- &
program=$!
exec 2>/dev/null
{ read -r line <&4; kill -9 $program; } &
watcher=$!
wait $program
status=$?
kill -9 $watcher
wait
exit $status`;

/** A program that cannot outlive this process. */
export class TetheredProcess {
  /** How it ended. Empty if it ended well. */
  readonly ended: Promise<string>;
  hasEnded = false;
  /** The end of its standard error. */
  printed = '';
  /** The other end of its standard input, which is a socket. */
  readonly channel: Duplex;
  private readonly shell: ChildProcess;

  /** `launcher` is a command that ends by becoming the program. */
  constructor(
    program: string,
    args: readonly string[],
    folder: string,
    launcher: readonly string[] = [],
  ) {
    const command = [...launcher, program, ...args];
    this.shell = spawn('/bin/sh', ['-c', TETHER, 'greenfork-tether', ...command], {
      cwd: folder,
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
      // SUMO would end its run on the terminal's Ctrl-C. The driver decides what happens.
      detached: true,
      // Perl would warn of a locale that is not installed.
      env: { ...sumoEnvironment(program), PERL_BADLANG: '0' },
    });
    this.channel = this.shell.stdio[3] as Duplex;
    this.shell.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.printed = (this.printed + text).slice(-KEPT_STDERR_CHARACTERS);
    });
    this.ended = new Promise<string>((resolve) => {
      this.shell.on('error', (error) => resolve(error.message));
      this.shell.on('close', (status, signal) => {
        if (status === null) resolve(String(signal));
        else if (status > 128) resolve(`ended by signal ${status - 128}`);
        else resolve(status === 0 ? '' : `exit status ${status}`);
      });
    }).finally(() => (this.hasEnded = true));
  }

  kill(): Promise<string> {
    this.shell.stdin?.destroy();
    return this.ended;
  }
}
