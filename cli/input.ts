import { createReadStream } from 'node:fs';
import { GreenforkError } from '../src/base/errors.ts';
import { decodeText } from '../src/base/text.ts';

const MAX_BYTES = 2 ** 20;

/** Reads a small text file, however it was saved. The path `-` is standard input. */
export async function readUserText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
    chunks.push(chunk as Buffer);
    size += (chunk as Buffer).length;
    if (size <= MAX_BYTES) continue;
    const what = path === '-' ? 'The input' : path;
    throw new GreenforkError(
      'bad-option',
      `${what} is over the limit of 1 MB. Check that it is the right file.`,
    );
  }
  return decodeText(Buffer.concat(chunks));
}
