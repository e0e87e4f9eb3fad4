import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { checkFormat } from './errors.ts';
import { unlessMissing } from './files.ts';
import { decodeText, parseJson } from './text.ts';

/** The JSON file that says what run an `--out` folder holds, if it holds one. A newer format is refused before its fields are. */
export async function readCardFile<Card>(
  path: string,
  schema: z.ZodType<Card>,
  format: number,
): Promise<Card | undefined> {
  const bytes = await unlessMissing(readFile(path));
  if (bytes === undefined) return undefined;
  const cure = 'Delete the folder, or choose another --out.';
  const [text, source] = [decodeText(bytes), { what: path, code: 'bad-model', cure } as const];
  checkFormat(path, parseJson(text, z.object({ format: z.int() }), source).format, format);
  return parseJson(text, schema, source);
}
