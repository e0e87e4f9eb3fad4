import parquet from 'parquetjs';
import { writeStream } from '../../base/write.ts';
import type { Entry } from './entry.ts';

const TEXT = { type: 'UTF8', compression: 'SNAPPY' } as const;
const COUNT = { type: 'INT32', compression: 'SNAPPY' } as const;

const SCHEMA = new parquet.ParquetSchema({
  id: TEXT,
  prompt: TEXT,
  state_file: { ...TEXT, optional: true },
  queue_current: COUNT,
  queue_extend: COUNT,
  queue_switch: COUNT,
  metadata: TEXT,
});

async function* sectionsOf(entries: AsyncIterable<Entry>): AsyncGenerator<Buffer> {
  // The library does not wait for its first write, whose failure would go unhandled.
  const sections: Buffer[] = [];
  const keep = (section: Buffer): Promise<void> => Promise.resolve(void sections.push(section));
  const envelope = new parquet.ParquetEnvelopeWriter(SCHEMA, keep, async () => {}, 0, {});
  const writer = new parquet.ParquetWriter(SCHEMA, envelope, {});
  for await (const entry of entries) {
    const flat = { ...entry, metadata: JSON.stringify(entry.metadata) };
    // The library takes a null, though its types do not.
    await writer.appendRow(flat as Record<string, string | number>);
    yield* sections.splice(0);
  }
  await writer.close();
  yield* sections;
}

/** parquetjs cannot read the dictionary pages that DuckDB writes, so it writes this file itself. */
export function writeParquet(path: string, entries: AsyncIterable<Entry>): Promise<void> {
  return writeStream(path, sectionsOf(entries));
}
