import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import type { Connection } from '../../src/storage/bucket-client.ts';
import { streamOf } from './memory-disk.ts';

const OPERATIONS = [
  'CopyObject',
  'DeleteObject',
  'GetObject',
  'HeadObject',
  'ListObjectsV2',
  'PutObject',
] as const;

/** What the product's commands hold. */
export interface Input {
  Key?: string;
  Body?: Uint8Array | Readable;
  IfNoneMatch?: string;
  Metadata?: Record<string, string>;
  CopySource?: string;
  Prefix?: string;
  Delimiter?: string;
  StartAfter?: string;
  ContinuationToken?: string;
  MaxKeys?: number;
}

export interface Request {
  readonly operation: (typeof OPERATIONS)[number];
  readonly input: Input;
}

/** Answers as the SDK's `send` does. */
export type Server = (request: Request) => Promise<object>;

export function httpError(name: string, httpStatusCode: number): Error {
  const fields = { name, message: name, $metadata: { httpStatusCode } };
  return Object.assign(Object.create(Error.prototype) as Error, fields);
}

const COMMANDS = Object.fromEntries(
  OPERATIONS.map((operation) => [
    `${operation}Command`,
    class implements Request {
      readonly operation = operation;
      constructor(readonly input: Input) {}
    },
  ]),
);

/** Takes the place of the SDK, whose middleware costs more than all the rest of a schedule. */
export function connectionTo(server: Server) {
  // A request can be repeated, or arrive after its sender has closed the stream.
  const send = async ({ operation, input }: Request) => {
    if (!(input.Body instanceof Readable)) return server({ operation, input });
    return server({
      operation,
      input: { ...input, Body: Buffer.concat(await input.Body.toArray()) },
    });
  };
  return { ...COMMANDS, client: { send } } as unknown as Connection;
}

/** The server that `AWS_ENDPOINT_URL` names, through the SDK. */
export function realServer(sdk: Connection): Server {
  return ({ operation, input }) =>
    sdk.client.send(new sdk[`${operation}Command`](input as never) as never);
}

interface StoredObject {
  readonly Key: string;
  readonly bytes: Uint8Array;
  readonly Size: number;
  readonly ETag: string;
  readonly LastModified: Date;
  readonly Metadata: Input['Metadata'];
}

/** One bucket in memory. It passes the same contract as a real one. */
export function memoryServer(): Server {
  const objects = new Map<string, StoredObject>();
  const keys: string[] = [];

  /** The place of the first key that is not before `key`. */
  const placeOf = (key: string) => {
    let low = 0;
    let high = keys.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (keys[middle]! < key) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const found = (key = '') => {
    const object = objects.get(key);
    if (!object) throw httpError('NoSuchKey', 404);
    return object;
  };
  const put = (Key: string, bytes: Uint8Array, Metadata: Input['Metadata']) => {
    if (!objects.has(Key)) keys.splice(placeOf(Key), 0, Key);
    const ETag = createHash('md5').update(bytes).digest('base64');
    objects.set(Key, {
      Key,
      bytes,
      Size: bytes.length,
      ETag,
      LastModified: new Date(Date.now()),
      Metadata,
    });
    return { ETag };
  };

  const answers: Record<Request['operation'], (input: Input) => object> = {
    HeadObject({ Key }) {
      const { Size, ETag, LastModified, Metadata } = found(Key);
      return { ContentLength: Size, ETag, LastModified, Metadata };
    },
    GetObject({ Key }) {
      return { Body: streamOf(found(Key).bytes) };
    },
    PutObject({ Key = '', Body, IfNoneMatch, Metadata }) {
      if (IfNoneMatch && objects.has(Key)) throw httpError('PreconditionFailed', 412);
      return put(Key, Body as Uint8Array, Metadata);
    },
    CopyObject({ Key = '', CopySource = '' }) {
      const { bytes, Metadata } = found(decodeURIComponent(CopySource.replace(/^[^/]*\//, '')));
      return put(Key, bytes, Metadata);
    },
    DeleteObject({ Key = '' }) {
      if (objects.delete(Key)) keys.splice(placeOf(Key), 1);
      return {};
    },
    ListObjectsV2({ Prefix = '', Delimiter, StartAfter = '', ContinuationToken, MaxKeys = 1000 }) {
      const Contents: StoredObject[] = [];
      const CommonPrefixes: { Prefix: string }[] = [];
      let place = placeOf(ContinuationToken ?? (StartAfter < Prefix ? Prefix : `${StartAfter}\0`));
      const hasMore = () => keys[place]?.startsWith(Prefix) ?? false;
      while (hasMore() && Contents.length + CommonPrefixes.length < MaxKeys) {
        const key = keys[place++]!;
        const end = Delimiter ? key.indexOf(Delimiter, Prefix.length) : -1;
        if (end < 0) Contents.push(found(key));
        else {
          CommonPrefixes.push({ Prefix: key.slice(0, end + 1) });
          place = placeOf(`${key.slice(0, end + 1)}\uffff`);
        }
      }
      return {
        Contents,
        CommonPrefixes,
        IsTruncated: hasMore(),
        NextContinuationToken: keys[place],
      };
    },
  };
  return async ({ operation, input }) => answers[operation](input);
}
