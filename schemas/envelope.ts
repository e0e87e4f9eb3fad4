import * as z from 'zod';

export const EVENT_VERSION = 1;

/** As JSON text. Producers refuse a larger event, and the materialiser rejects one. */
export const MAX_EVENT_BYTES = 4 * 2 ** 20;

/** What every event carries. Events with the same `key` stay in order in the log. */
export const envelope = z.object({
  type: z.string(),
  schema_version: z.literal(EVENT_VERSION),
  id: z.string(),
  key: z.string(),
});
export type Envelope = z.infer<typeof envelope>;

/** An event of work that may be run more than once. `attempt` tells the runs apart. */
export const attemptEvent = envelope.extend({ attempt: z.string() });
