import { z } from 'zod';
import { type Envelope, EVENT_VERSION } from '../schemas/envelope.ts';
import { checkFormat } from '../src/base/errors.ts';
import { parseJson } from '../src/base/text.ts';
import type { LogRecord } from '../src/log/event-log.ts';
import type { DatasetKind } from '../src/store/dataset.ts';

/** Rows that enter a dataset together and only once, such as those of an episode. */
export interface Unit {
  readonly key: string;
  /** By table name. */
  readonly rows: Readonly<Record<string, readonly object[]>>;
}

/** Gathers records into units. It is pure: the same records give the same units. */
export interface Join {
  accept(record: LogRecord): Unit | undefined;
  /** The first offset of a partition that belongs to a unit which may yet be completed. */
  heldOffset(partition: number): number | undefined;
}

/** How one kind of topic becomes one kind of dataset. */
export interface Projection {
  readonly kind: DatasetKind;
  /** Selects, as `key`, the keys of the units in a version. */
  readonly keysSql: string;
  startJoin(isDone: (key: string) => boolean): Join;
}

const anyEvent = z.object({ schema_version: z.int() });

/** An event that cannot be read stops the work: skipping it would lose data silently. */
export function parseEvent<Event extends Envelope>(
  record: LogRecord,
  schema: z.ZodType<Event>,
): Event {
  const what = `The event at offset ${record.offset} of partition ${record.partition}`;
  const source = {
    what,
    code: 'corrupt',
    cure: 'Only Greenfork should write to its log.',
  } as const;
  try {
    return parseJson(record.value.toString(), schema, source);
  } catch (error) {
    checkFormat(
      what,
      parseJson(record.value.toString(), anyEvent, source).schema_version,
      EVENT_VERSION,
    );
    throw error;
  }
}
