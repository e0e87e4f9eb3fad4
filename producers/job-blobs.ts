import { readFile } from 'node:fs/promises';
import { blobChunk } from '../schemas/blobs.ts';
import type { BlobPlace, QueuedJob } from '../schemas/jobs.ts';
import { at } from '../src/base/collections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { replaceFile, unlessMissing } from '../src/base/files.ts';
import { sha256 } from '../src/base/hash.ts';
import { cachePath } from '../src/base/paths.ts';
import { giveSignOfLife } from '../src/base/signs-of-life.ts';
import { readJson } from '../src/base/text.ts';
import { BlobAssembly, sendBlob } from '../src/log/blobs.ts';
import type { EventLog } from '../src/log/event-log.ts';
import { partitionOf } from '../src/log/partitioner.ts';

/** Sends each of some files once to a topic. Returns where they lie, by hash. */
export async function sendBlobs(
  log: EventLog,
  topic: string,
  files: readonly Uint8Array[],
): Promise<Map<string, BlobPlace>> {
  await log.append(topic, []);
  const extents = await log.extents(topic);
  const places = new Map<string, BlobPlace>();
  for (const bytes of files) {
    if (places.has(sha256(bytes))) continue;
    const hash = await sendBlob(log, topic, bytes);
    const partition = partitionOf(hash, extents.length);
    places.set(hash, { partition, from: at(extents, partition).end });
  }
  return places;
}

async function readBlob(
  log: EventLog,
  topic: string,
  hash: string,
  { partition, from }: BlobPlace,
): Promise<Buffer | undefined> {
  const assembly = new BlobAssembly();
  const only = (offset: number): Map<number, number> => new Map([[partition, offset]]);
  for await (const records of log.read(topic, only(from), only(Infinity))) {
    giveSignOfLife();
    for (const { key, value } of records) {
      const chunk = key === hash ? readJson(value.toString(), blobChunk) : undefined;
      const bytes = chunk?.key === hash ? assembly.add(chunk) : undefined;
      if (bytes instanceof Buffer) return bytes;
    }
  }
  return undefined;
}

/** A file of a job, from this machine's cache or else from the log. Either is checked by its hash. */
export async function fetchBlob(
  log: EventLog,
  { dataset, blobs }: Pick<QueuedJob, 'dataset' | 'blobs'>,
  hash: string,
): Promise<Buffer> {
  const missing = (): GreenforkError =>
    new GreenforkError(
      'corrupt',
      `The file ${hash} is missing or damaged in the log of ${dataset}. Run \`greenfork generate\` again, which sends it anew.`,
    );
  const place = Object.hasOwn(blobs, hash) ? blobs[hash] : undefined;
  if (place === undefined) throw missing();
  const path = cachePath('blobs', hash);
  const cached = await unlessMissing(readFile(path));
  if (cached && sha256(cached) === hash) return cached;
  const bytes = await readBlob(log, dataset, hash, place);
  if (bytes === undefined) throw missing();
  await replaceFile(path, bytes);
  return bytes;
}
