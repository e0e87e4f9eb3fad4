/** Version 3 of GGUF, llama.cpp's format: a header with metadata, and then the tensors' bytes. */
import { type Dtype, DTYPE_BYTES, narrow } from '../precision.ts';
import { type Shape, sizeOfShape } from '../safetensors.ts';

export type GgufDtype = Dtype | 'Q8_0';

/** Of the tensors' bytes. It is the format's default. */
const ALIGNMENT = 32;

/** `Q8_0` stores this many weights of a row as one F16 scale and a byte each. */
export const Q8_BLOCK = 32;
const Q8_BLOCK_BYTES = 2 + Q8_BLOCK;

const TENSOR_TYPES: Record<GgufDtype, number> = { F32: 0, F16: 1, Q8_0: 8, BF16: 30 };
const VALUE_TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };

export type Value =
  | string
  | boolean
  | { readonly type: 'uint32' | 'float32'; readonly value: number }
  | readonly string[]
  | Int32Array
  | Float32Array;

export type Metadata = Readonly<Record<string, Value>>;

export interface GgufTensor {
  readonly name: string;
  /** Rows first, as in safetensors. */
  readonly shape: Shape;
  readonly dtype: GgufDtype;
  read(): Float32Array;
}

export function uint32(value: number): Value {
  return { type: 'uint32', value };
}

export function float32(value: number): Value {
  return { type: 'float32', value };
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function u32(value: number): Buffer {
  return bytesOf(Uint32Array.of(value));
}

function u64(value: number): Buffer {
  return bytesOf(BigUint64Array.of(BigInt(value)));
}

function stringBytes(text: string): Buffer {
  return Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
}

/** Its type, and then itself. */
function valueBytes(value: Value): Buffer[] {
  if (typeof value === 'string') return [u32(VALUE_TYPES.string), stringBytes(value)];
  if (typeof value === 'boolean') return [u32(VALUE_TYPES.bool), Buffer.of(Number(value))];
  if ('type' in value) {
    const array = value.type === 'uint32' ? Uint32Array : Float32Array;
    return [u32(VALUE_TYPES[value.type]), bytesOf(array.of(value.value))];
  }
  const arrayOf = (type: number, items: Buffer): Buffer[] => [
    u32(VALUE_TYPES.array),
    u32(type),
    u64(value.length),
    items,
  ];
  if (value instanceof Int32Array) return arrayOf(VALUE_TYPES.int32, bytesOf(value));
  if (value instanceof Float32Array) return arrayOf(VALUE_TYPES.float32, bytesOf(value));
  return arrayOf(VALUE_TYPES.string, Buffer.concat(value.map(stringBytes)));
}

function quantised(values: Float32Array): Uint8Array {
  const scales = new Float32Array(values.length / Q8_BLOCK);
  const bytes = new Uint8Array(scales.length * Q8_BLOCK_BYTES);
  for (let block = 0; block < scales.length; block++) {
    const start = block * Q8_BLOCK;
    let largest = 0;
    for (let i = 0; i < Q8_BLOCK; i++)
      largest = Math.max(largest, Math.abs(values[start + i] ?? 0));
    scales[block] = largest / 127;
    const inverse = largest > 0 ? 127 / largest : 0;
    for (let i = 0; i < Q8_BLOCK; i++)
      bytes[block * Q8_BLOCK_BYTES + 2 + i] = Math.round((values[start + i] ?? 0) * inverse);
  }
  const halves = narrow(scales, 'F16');
  for (let block = 0; block < scales.length; block++) {
    bytes[block * Q8_BLOCK_BYTES] = halves[2 * block] ?? 0;
    bytes[block * Q8_BLOCK_BYTES + 1] = halves[2 * block + 1] ?? 0;
  }
  return bytes;
}

function sizeOf({ shape, dtype }: GgufTensor): number {
  return sizeOfShape(shape) * (dtype === 'Q8_0' ? Q8_BLOCK_BYTES / Q8_BLOCK : DTYPE_BYTES[dtype]);
}

function paddingAfter(size: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (size % ALIGNMENT)) % ALIGNMENT);
}

function headerOf(metadata: Metadata, tensors: readonly GgufTensor[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) parts.push(stringBytes(key), ...valueBytes(value));
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape, dtype } = tensor;
    parts.push(stringBytes(name), u32(shape.length), ...shape.toReversed().map(u64));
    parts.push(u32(TENSOR_TYPES[dtype]), u64(offset));
    offset += sizeOf(tensor) + paddingAfter(sizeOf(tensor)).length;
  }
  return Buffer.concat(parts);
}

/** A file's bytes, a tensor at a time, so that its size does not matter. */
export function* encodeGguf(
  metadata: Metadata,
  tensors: readonly GgufTensor[],
  onProgress: (share: number) => void,
): Generator<Uint8Array> {
  const header = headerOf(metadata, tensors);
  yield header;
  yield paddingAfter(header.length);
  for (const [index, tensor] of tensors.entries()) {
    const { dtype } = tensor;
    const bytes = dtype === 'Q8_0' ? quantised(tensor.read()) : narrow(tensor.read(), dtype);
    yield bytes;
    yield paddingAfter(bytes.length);
    onProgress((index + 1) / tensors.length);
  }
}
