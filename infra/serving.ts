/** What the scripts that run a local server have in common. */
import { InvalidArgumentError } from 'commander';

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

export function notify(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Resolves at the first signal that asks the process to end, which then is up to the caller. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
}
