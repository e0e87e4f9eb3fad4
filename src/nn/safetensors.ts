import { z } from 'zod';
import { GreenforkError } from '../base/errors.ts';
import { parseJson } from '../base/text.ts';

export type Arrays = Readonly<Record<string, { shape: readonly number[]; values: Float32Array }>>;

const LENGTH_BYTES = 8;

const entry = z.object({
  dtype: z.literal('F32'),
  shape: z.array(z.int().min(0)),
  data_offsets: z.tuple([z.int().min(0), z.int().min(0)]),
});
const header = z
  .object({ __metadata__: z.record(z.string(), z.string()).optional() })
  .catchall(entry);

/** Layout: u64 little-endian header length; JSON header, padded to 8 bytes; the tensors' bytes. */
export function encodeSafetensors(arrays: Arrays, metadata: Record<string, string>): Buffer {
  const entries: Record<string, z.infer<typeof entry>> = {};
  const data: Uint8Array[] = [];
  let end = 0;
  for (const [name, { shape, values }] of Object.entries(arrays)) {
    entries[name] = {
      dtype: 'F32',
      shape: [...shape],
      data_offsets: [end, end + values.byteLength],
    };
    data.push(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    end += values.byteLength;
  }
  const json = Buffer.from(JSON.stringify({ __metadata__: metadata, ...entries }));
  const padding = Buffer.alloc((8 - (json.length % 8)) % 8, ' ');
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(json.length + padding.length));
  return Buffer.concat([length, json, padding, ...data]);
}

export function decodeSafetensors(
  file: Buffer,
  path: string,
  cure: string,
): { arrays: Arrays; metadata: Record<string, string> } {
  const damaged = (fault: string): GreenforkError =>
    new GreenforkError('bad-model', `${path} is damaged: ${fault}. ${cure}`);
  const dataStart =
    file.length < LENGTH_BYTES ? Infinity : LENGTH_BYTES + Number(file.readBigUInt64LE());
  if (dataStart > file.length) throw damaged(`its ${file.length} bytes do not hold its header`);
  const { __metadata__: metadata = {}, ...entries } = parseJson(
    file.toString('utf8', LENGTH_BYTES, dataStart),
    header,
    { what: `The header of ${path}`, code: 'bad-model', cure },
  );
  const arrays: Record<string, Arrays[string]> = {};
  for (const [name, { shape, data_offsets }] of Object.entries(entries)) {
    const bytes = file.subarray(dataStart + data_offsets[0], dataStart + data_offsets[1]);
    const needed = shape.reduce((size, length) => size * length, Float32Array.BYTES_PER_ELEMENT);
    if (bytes.length !== needed)
      throw damaged(`${name} has ${bytes.length} bytes and needs ${needed}`);
    // The copy is aligned, which a view into the file might not be.
    arrays[name] = { shape, values: new Float32Array(new Uint8Array(bytes).buffer) };
  }
  return { arrays, metadata };
}
