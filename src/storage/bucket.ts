import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { addAbortSignal, type Readable } from 'node:stream';
import type {
  HeadObjectCommandOutput,
  ListObjectsV2CommandInput,
  ListObjectsV2CommandOutput,
} from '@aws-sdk/client-s3';
import { GreenforkError } from '../base/errors.ts';
import { contentId, digestOfFile } from '../base/hash.ts';
import { writeStream } from '../base/write.ts';
import { bucketAndKey } from './address.ts';
import { type BucketClient, type Connection, ownEndpoint } from './bucket-client.ts';
import { isMissing, statusOf, unconditional } from './bucket-errors.ts';
import { FileCache } from './file-cache.ts';
import { checkServer } from './server-check.ts';
import {
  type BorrowOptions,
  type CacheOptions,
  type LocalFiles,
  type Storage,
  type StoredFile,
  within,
} from './storage.ts';

/** Holds a random id, since two servers may have buckets of one name. */
const STORE_FILE = 'store.json';
const STORE_FORMAT = 1;

/** The metadata by which a writer knows its own object, even from another with the same content. */
const WRITER = 'greenfork-writer';

function unlessMissing(error: unknown): undefined {
  if (isMissing(error)) return undefined;
  throw error;
}

function head(s3: Connection, path: string): Promise<HeadObjectCommandOutput | undefined> {
  return s3.client.send(new s3.HeadObjectCommand(bucketAndKey(path))).catch(unlessMissing);
}

async function bodyOf(s3: Connection, path: string): Promise<Readable | undefined> {
  const command = new s3.GetObjectCommand(bucketAndKey(path));
  return (await s3.client.send(command).catch(unlessMissing))?.Body as Readable | undefined;
}

function contentOf(data: string | Uint8Array): { Body: Uint8Array; ContentMD5: string } {
  const Body = typeof data === 'string' ? Buffer.from(data) : data;
  return { Body, ContentMD5: createHash('md5').update(Body).digest('base64') };
}

function described(
  path: string,
  size: number | undefined,
  { LastModified, ETag }: Pick<HeadObjectCommandOutput, 'LastModified' | 'ETag'>,
): StoredFile {
  // Some servers list milliseconds, which their headers lack.
  const changedAt = 1000 * Math.floor((LastModified?.getTime() ?? 0) / 1000);
  return { path, size: size ?? 0, changedAt, stamp: ETag ?? '' };
}

function prefixOf(folder: string): string {
  const { Key } = bucketAndKey(folder);
  return Key === '' ? '' : `${Key}/`;
}

/** A store under a prefix of an S3 bucket. */
export class Bucket implements Storage {
  private serverCheck: Promise<void> | undefined;

  constructor(
    private readonly root: string,
    private readonly client: BucketClient,
    private readonly cache = new FileCache(),
  ) {}

  read(path: string): Promise<Buffer | undefined> {
    return this.client.request(`read ${path}`, async (s3) => {
      const body = await bodyOf(s3, path);
      return body && Buffer.concat((await body.toArray()) as Buffer[]);
    });
  }

  async stat(path: string): Promise<StoredFile | undefined> {
    const found = await this.client.request(`read ${path}`, (s3) => head(s3, path));
    return found && described(path, found.ContentLength, found);
  }

  async list(folder: string, after = ''): Promise<string[]> {
    const prefix = prefixOf(folder);
    const names = new Set<string>();
    const start = after === '' ? {} : { StartAfter: prefix + after };
    for await (const page of this.pages(folder, { Delimiter: '/', ...start })) {
      for (const { Key = '' } of page.Contents ?? []) names.add(Key.slice(prefix.length));
      for (const { Prefix = '' } of page.CommonPrefixes ?? [])
        names.add(Prefix.slice(prefix.length, -1));
    }
    return [...names].filter((name) => name > after).sort();
  }

  async existing(folder: string, names: readonly string[]): Promise<string[]> {
    const [first] = names;
    if (first === undefined) return [];
    if (names.length === 1) return (await this.stat(within(folder, first))) ? [first] : [];
    const prefix = prefixOf(folder);
    const last = prefix + (names.at(-1) ?? '');
    const keys = new Set<string>();
    const wanted = { StartAfter: prefix + first.slice(0, -1), MaxKeys: 2 * names.length };
    for await (const { Contents = [] } of this.pages(folder, wanted)) {
      for (const { Key = '' } of Contents) keys.add(Key);
      if ((Contents.at(-1)?.Key ?? '') >= last) break;
    }
    return names.filter((name) => keys.has(prefix + name));
  }

  async *walk(folder: string): AsyncGenerator<StoredFile> {
    const { length } = prefixOf(folder);
    for await (const page of this.pages(folder, {}))
      for (const { Key = '', Size, ...object } of page.Contents ?? [])
        // Consoles mark a folder by an empty object.
        if (!Key.endsWith('/')) yield described(within(folder, Key.slice(length)), Size, object);
  }

  async create(path: string, data: string | Uint8Array): Promise<boolean> {
    await this.checkWritable();
    return this.putIfAbsent(path, data);
  }

  async replace(path: string, data: string | Uint8Array): Promise<void> {
    const input = { ...bucketAndKey(path), ...contentOf(data) };
    await this.client.request(`write ${path}`, (s3) =>
      s3.client.send(new s3.PutObjectCommand(input)),
    );
  }

  async add(
    path: string,
    write: (local: string) => Promise<void>,
    { once }: CacheOptions = {},
  ): Promise<StoredFile> {
    // By way of the cache, since its writer is likely to read the file next.
    const files = await this.cache.borrow([path], true, async (_, local) => {
      await write(local);
      await this.upload(path, local);
    });
    if (once) await this.cache.forget(path);
    await files.release();
    return this.written(path);
  }

  async copy(from: string, to: string): Promise<StoredFile> {
    const { Bucket, Key } = bucketAndKey(from);
    const CopySource = [Bucket, ...Key.split('/')].map(encodeURIComponent).join('/');
    await this.client.request(`copy ${from}`, (s3) =>
      s3.client.send(new s3.CopyObjectCommand({ ...bucketAndKey(to), CopySource })),
    );
    return this.written(to);
  }

  async remove(path: string): Promise<void> {
    await this.client.request(`delete ${path}`, (s3) =>
      s3.client.send(new s3.DeleteObjectCommand(bucketAndKey(path))).catch(unlessMissing),
    );
    await this.cache.forget(path);
  }

  /** An object is durable before it can be seen. */
  sync(): Promise<void> {
    return Promise.resolve();
  }

  async borrow(
    paths: readonly string[],
    { fresh, once, signal }: BorrowOptions,
  ): Promise<LocalFiles> {
    const download = async (s3: Connection, path: string, local: string): Promise<void> => {
      const body = await bodyOf(s3, path);
      if (body) await writeStream(local, signal ? addAbortSignal(signal, body) : body);
    };
    const files = await this.cache.borrow(paths, fresh, (path, local) =>
      this.client
        .request(`read ${path}`, (s3) => download(s3, path, local))
        .finally(() => signal?.throwIfAborted()),
    );
    if (!once) return files;
    const release = async (): Promise<void> => {
      for (const path of paths) await this.cache.forget(path);
      await files.release();
    };
    return { paths: files.paths, release };
  }

  checkWritable(): Promise<void> {
    const unchecked = {
      read: (path: string) => this.read(path),
      create: (path: string, data: string | Uint8Array) => this.putIfAbsent(path, data),
      remove: (path: string) => this.remove(path),
    };
    this.serverCheck ??= checkServer(unchecked, this.root, ownEndpoint() ?? '').catch(
      (error: unknown) => {
        this.serverCheck = undefined;
        const isUnsupported =
          error instanceof Error && error.cause && statusOf(error.cause) === 501;
        throw isUnsupported ? unconditional(this.root) : error;
      },
    );
    return this.serverCheck;
  }

  async identity(): Promise<string> {
    const path = within(this.root, STORE_FILE);
    await this.create(path, JSON.stringify({ format: STORE_FORMAT, id: randomUUID() }));
    return contentId([this.root, String(await this.read(path))]);
  }

  /** After a 409, a 5xx or a time-out, the put may have happened or may yet happen. */
  private async putIfAbsent(path: string, data: string | Uint8Array): Promise<boolean> {
    const writer = randomUUID();
    const input = { ...bucketAndKey(path), ...contentOf(data), Metadata: { [WRITER]: writer } };
    let tries = 0;
    const isCreated = await this.client.request(`write ${path}`, async (s3) => {
      if (tries++ > 0 && (await head(s3, path))) return false;
      try {
        await s3.client.send(new s3.PutObjectCommand({ ...input, IfNoneMatch: '*' }));
        return true;
      } catch (error) {
        if (statusOf(error) === 412) return false;
        throw error;
      }
    });
    if (isCreated) return true;
    // The object may be that of an earlier try, or of a proxy that sent this one twice.
    const found = await this.client.request(`read ${path}`, (s3) => head(s3, path));
    return found?.Metadata?.[WRITER] === writer;
  }

  private async upload(path: string, local: string): Promise<void> {
    const input = {
      ...bucketAndKey(path),
      ContentLength: (await stat(local)).size,
      ContentMD5: (await digestOfFile('md5', local)).toString('base64'),
    };
    await this.client.request(`write ${path}`, async (s3) => {
      const Body = createReadStream(local, { highWaterMark: 2 ** 20 });
      try {
        await s3.client.send(new s3.PutObjectCommand({ ...input, Body }));
      } finally {
        Body.destroy();
      }
    });
  }

  private async written(path: string): Promise<StoredFile> {
    const file = await this.stat(path);
    if (file) return file;
    const message = `${path} was deleted as soon as it was written. Run the same command again.`;
    throw new GreenforkError('system', message);
  }

  private async *pages(
    folder: string,
    wanted: Partial<ListObjectsV2CommandInput>,
  ): AsyncGenerator<ListObjectsV2CommandOutput> {
    let input = { Bucket: bucketAndKey(folder).Bucket, Prefix: prefixOf(folder), ...wanted };
    for (;;) {
      const page = await this.client.request(`list ${folder}`, (s3) =>
        s3.client.send(new s3.ListObjectsV2Command(input)),
      );
      yield page;
      if (!page.IsTruncated) return;
      input = { ...input, ContinuationToken: page.NextContinuationToken };
    }
  }
}
