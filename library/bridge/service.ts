import type { Reporter } from '../reporter.ts';
import type { Message } from './channel.ts';

/** Its arguments come from our own Python. Whatever the user gave is `unknown`, until it is checked. */
export type Method = (args: never, floats?: Float32Array) => Message | Promise<Message>;

/** What one process does for one Python object. Calls come one at a time. */
export interface Service {
  /** The answer to the first message. */
  readonly description: unknown;
  readonly methods: Readonly<Record<string, Method>>;
  close(): Promise<void>;
}

export type OpenService = (options: unknown, report: Reporter) => Service | Promise<Service>;
