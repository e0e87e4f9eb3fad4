import { z } from 'zod';

export const EVENT_VERSION = 1;

/** What every event carries. Events with the same `key` stay in order in the log. */
export const envelope = z.object({
  type: z.string(),
  schema_version: z.literal(EVENT_VERSION),
  id: z.string(),
  key: z.string(),
});
export type Envelope = z.infer<typeof envelope>;
