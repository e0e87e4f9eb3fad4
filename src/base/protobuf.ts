/** As much of Protocol Buffers' wire format as it takes to write a message. */

export const VARINT = 0;
export const FIXED_64 = 1;
export const BYTES = 2;
export const FIXED_32 = 5;

/** Of a whole number from 0 up. */
export function varint(value: number): Buffer {
  return value < 128
    ? Buffer.of(value)
    : Buffer.concat([Buffer.of(128 + (value % 128)), varint(Math.floor(value / 128))]);
}

/** `type` is one of the wire types above. A message within a message is its fields, as `BYTES`. */
export function field(number: number, type: number, ...parts: Uint8Array[]): Buffer {
  const content = Buffer.concat(parts);
  const length = type === BYTES ? [varint(content.length)] : [];
  return Buffer.concat([varint(8 * number + type), ...length, content]);
}
