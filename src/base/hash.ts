import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

export async function digestOfFile(algorithm: string, path: string): Promise<Buffer> {
  const hash = createHash(algorithm);
  for await (const bytes of createReadStream(path, { highWaterMark: 2 ** 22 }))
    hash.update(bytes as Buffer);
  return hash.digest();
}

export async function sha256OfFile(path: string): Promise<string> {
  return (await digestOfFile('sha256', path)).toString('hex');
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A 96-bit name for a JSON value, whatever the order of its keys. */
export function contentId(value: unknown): string {
  return sha256(JSON.stringify(value, sortKeys)).slice(0, 24);
}
