/**
 * Messages between Python and this process. Each is the byte lengths of its two parts, as 32-bit
 * little-endian integers, then JSON, then 32-bit floats. python/greenfork/_bridge.py is the other end.
 */
import type { Socket } from 'node:net';

const HEADER_BYTES = 8;

export interface Message<Body = unknown> {
  readonly body: Body;
  /** One after another. As JSON, they would take longer than a step of SUMO does. */
  readonly floats?: readonly Float32Array[];
}

export function encode({ body, floats = [] }: Message): Buffer {
  const json = JSON.stringify(body);
  const jsonBytes = Buffer.byteLength(json);
  const floatBytes = floats.reduce((total, { byteLength }) => total + byteLength, 0);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + jsonBytes + floatBytes);
  frame.writeUInt32LE(jsonBytes, 0);
  frame.writeUInt32LE(floatBytes, 4);
  let offset = HEADER_BYTES + frame.write(json, HEADER_BYTES);
  for (const { buffer, byteOffset, byteLength } of floats) {
    frame.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    offset += byteLength;
  }
  return frame;
}

/** Calls `receive` with each whole message that comes in. */
export function onMessages(socket: Socket, receive: (message: Message) => void): void {
  let unread: Buffer = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    unread = unread.length === 0 ? chunk : Buffer.concat([unread, chunk]);
    while (unread.length >= HEADER_BYTES) {
      const jsonEnd = HEADER_BYTES + unread.readUInt32LE(0);
      const end = jsonEnd + unread.readUInt32LE(4);
      if (unread.length < end) return;
      const body: unknown = JSON.parse(unread.toString('utf8', HEADER_BYTES, jsonEnd));
      // A copy, since floats must start at a multiple of four bytes.
      const floats =
        end > jsonEnd
          ? [new Float32Array(new Uint8Array(unread.subarray(jsonEnd, end)).buffer)]
          : [];
      unread = unread.subarray(end);
      receive({ body, floats });
    }
  });
}
