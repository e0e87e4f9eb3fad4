import { createReadStream } from 'node:fs';
import { TextDecoder } from 'node:util';
import { getEncoding } from 'encoding-sniffer';
import { GreenforkError } from './errors.ts';
import { checkedText, InputError } from './text-file.ts';
import { decodeText } from './text.ts';

const MAX_BYTES = 2 ** 20;

/** The path `-` is standard input. */
function chunksAt(path: string): AsyncIterable<Buffer> {
  return path === '-' ? process.stdin : createReadStream(path);
}

function tooLarge(what: string): GreenforkError {
  return new GreenforkError(
    'bad-option',
    `${what} is over the limit of 1 MiB. Check that it is the right file.`,
  );
}

/** Reads a small text file, however it was saved. */
export async function readUserText(path: string): Promise<string> {
  const name = path === '-' ? 'The input' : path;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksAt(path)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge(name);
  }
  try {
    return checkedText(Buffer.concat(chunks));
  } catch (error) {
    throw error instanceof InputError ? new GreenforkError('bad-option', error.in(name)) : error;
  }
}

/** Lines are cut as bytes and then decoded. UTF-16 cannot be cut so, and is passed on as UTF-8. */
async function* withOneByteLineEnds(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getEncoding(chunk, { defaultEncoding: 'utf-8' }));
    const isUtf16 = decoder.encoding.startsWith('utf-16');
    yield isUtf16 ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

/** The lines that are not blank, each as soon as it has ended. They are numbered from 1. */
export async function* readUserLines(
  path: string,
): AsyncGenerator<{ line: string; number: number }> {
  // Until a line is whole, its bytes are held one to a character.
  const decode = (bytes: string): string => decodeText(Buffer.from(bytes, 'latin1'));
  let rest = '';
  let number = 0;
  let endedInReturn = false;
  for await (const chunk of withOneByteLineEnds(chunksAt(path))) {
    const bytes = chunk.toString('latin1');
    const lines = (rest + (endedInReturn ? bytes.replace(/^\n/, '') : bytes)).split(/\r\n?|\n/);
    rest = lines.pop() ?? '';
    endedInReturn = bytes.endsWith('\r');
    for (const line of lines.map(decode)) {
      number++;
      if (line.trim()) yield { line, number };
    }
    if (rest.length > MAX_BYTES) throw tooLarge(`Line ${number + 1}`);
  }
  const line = decode(rest);
  if (line.trim()) yield { line, number: number + 1 };
}
