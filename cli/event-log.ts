import { join, resolve } from 'node:path';
import type { EventLog } from '../src/log/event-log.ts';
import { FileLog } from '../src/log/file-log.ts';

/** The log that `--store` and `--log` name. */
export function openLog({ store }: { readonly store: string }): EventLog {
  return new FileLog(join(resolve(store), 'log'));
}
