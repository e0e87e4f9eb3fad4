/** TraCI's wire format. Numbers are big-endian, and every length counts its own bytes. */

export const TYPE = {
  position: 0x01,
  byte: 0x08,
  int: 0x09,
  double: 0x0b,
  text: 0x0c,
  texts: 0x0e,
  compound: 0x0f,
};

/** Far above a step of the largest city, and low enough to notice a peer that is not SUMO. */
const MAX_MESSAGE_BYTES = 2 ** 29;

/** The peer refused a command, or sent what is not TraCI. */
export class ProtocolError extends Error {}

/** A request, and how to read what follows its status in the reply. */
export interface Command<Result> {
  readonly id: number;
  readonly body: Buffer;
  readonly read: (reply: Reader) => Result;
}

export type Results<Batch extends readonly Command<unknown>[]> = {
  -readonly [Index in keyof Batch]: ReturnType<Batch[Index]['read']>;
};

export function int(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

export function double(value: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(value);
  return bytes;
}

export function text(value: string): Buffer {
  return Buffer.concat([int(Buffer.byteLength(value)), Buffer.from(value)]);
}

export function encodeMessage(commands: readonly Pick<Command<unknown>, 'id' | 'body'>[]): Buffer {
  const parts = commands.flatMap(({ id, body }) =>
    body.length + 2 <= 255
      ? [Buffer.of(body.length + 2, id), body]
      : [Buffer.of(0), int(body.length + 6), Buffer.of(id), body],
  );
  const length = parts.reduce((total, part) => total + part.length, 4);
  return Buffer.concat([int(length), ...parts], length);
}

export class Reader {
  private offset = 0;

  constructor(private readonly bytes: Buffer) {}

  get isAtEnd(): boolean {
    return this.offset === this.bytes.length;
  }

  byte(): number {
    return this.bytes.readUInt8(this.skip(1));
  }

  int(): number {
    return this.bytes.readInt32BE(this.skip(4));
  }

  double(): number {
    return this.bytes.readDoubleBE(this.skip(8));
  }

  text(): string {
    const start = this.skip(this.int());
    return this.bytes.toString('utf8', start, this.offset);
  }

  /** A count, and then that many items. */
  list<Item>(readItem: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.int(); left > 0; left--) items.push(readItem());
    return items;
  }

  /** Passes the tag in front of a value. */
  typed(type: number): this {
    const found = this.byte();
    if (found !== type) throw new ProtocolError(`a value of type ${found} in place of ${type}`);
    return this;
  }

  /** Passes the length of a command, and returns its id. */
  header(): number {
    if (this.byte() === 0) this.int();
    return this.byte();
  }

  skipRest(): void {
    this.offset = this.bytes.length;
  }

  /** Returns where the skipped bytes start. */
  skip(count: number): number {
    const start = this.offset;
    if (count < 0 || start + count > this.bytes.length)
      throw new ProtocolError('a reply that ends too soon');
    this.offset += count;
    return start;
  }
}

export function decodeReply<const Batch extends readonly Command<unknown>[]>(
  batch: Batch,
  message: Buffer,
): Results<Batch> {
  const reply = new Reader(message);
  const results = batch.map(({ id, read }) => {
    if (reply.header() !== id) throw new ProtocolError('a reply to another command');
    const status = reply.byte();
    const description = reply.text();
    if (status !== 0) throw new ProtocolError(description);
    return read(reply);
  });
  if (!reply.isAtEnd) throw new ProtocolError('a reply with bytes to spare');
  return results as Results<Batch>;
}

/** Puts messages together from a stream that may be cut at any byte. */
export class MessageSplitter {
  private chunks: Buffer[] = [];
  private held = 0;
  private needed = 4;

  /** The messages that `chunk` completes, without their lengths. */
  push(chunk: Buffer): Buffer[] {
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (this.held < this.needed) return [];
    const messages: Buffer[] = [];
    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    for (;;) {
      this.needed = rest.length < 4 ? 4 : rest.readInt32BE(0);
      if (this.needed < 4 || this.needed > MAX_MESSAGE_BYTES)
        throw new ProtocolError(`a message of ${this.needed} bytes`);
      if (rest.length < this.needed) break;
      messages.push(rest.subarray(4, this.needed));
      rest = rest.subarray(this.needed);
    }
    this.chunks = rest.length > 0 ? [rest] : [];
    this.held = rest.length;
    return messages;
  }
}
