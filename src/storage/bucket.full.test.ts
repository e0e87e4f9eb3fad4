import { writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { storageContract } from '../../testing/contracts/storage.ts';
import { type Mischief, newPrefix, throughProxy, useS3 } from '../../testing/s3.ts';
import { serverWith } from '../../testing/servers.ts';
import { openStorage } from './open.ts';

useS3();

storageContract(newPrefix);

const UNCLEAR: Mischief[] = [
  { after: 'hang up' },
  { after: 500 },
  { after: 409 },
  { before: 409 },
  { before: 503 },
];

test('a put with an unclear result is read back, and only its writer has won', async () => {
  let due: Mischief;
  await throughProxy(({ method, url }) => {
    if (method !== 'PUT' || !url!.includes('/files/')) return undefined;
    const fault = due;
    due = undefined;
    return fault;
  });
  const root = newPrefix();
  const storage = openStorage(root);
  for (const [index, fault] of UNCLEAR.entries()) {
    const disturbed = async <Result>(work: () => Promise<Result>) => {
      due = fault;
      const result = await work();
      expect(due).toBeUndefined();
      return result;
    };
    const create = () => storage.create(`${root}/files/commit-${index}`, 'the same');
    const won = [await disturbed(create), await disturbed(create)];
    expect(won, JSON.stringify(fault)).toEqual([true, false]);
    const path = `${root}/files/data-${index}`;
    await disturbed(() => storage.add(path, async (local) => writeFileSync(local, 'rows')));
    expect(String(await storage.read(path))).toBe('rows');
  }
});

test('a bucket in another region than the configured one is found', async () => {
  let redirects = 0;
  await throughProxy(({ headers }, response) => {
    if (headers.authorization!.includes('/eu-west-3/')) return undefined;
    redirects++;
    response.setHeader('x-amz-bucket-region', 'eu-west-3');
    return { before: 301 };
  });
  const path = `${newPrefix()}/data`;
  const storage = openStorage(path);
  await storage.add(path, async (local) => writeFileSync(local, 'rows'));
  expect([String(await storage.read(path)), redirects]).toEqual(['rows', 1]);
});

describe('a server that will not do is refused, with the cure', () => {
  const commit = (root = newPrefix()) => openStorage(root).create(`${root}/commit`, '');

  test.for([200, 501])('one that answers %i to every conditional put', async (status) => {
    const paths: string[] = [];
    await throughProxy(({ method, url }) => {
      paths.push(url!);
      return method === 'PUT' ? { before: status } : undefined;
    });
    await expect(commit()).rejects.toThrow(/does not honour conditional puts.*MinIO/);
    expect(paths.filter((path) => !path.includes('/checks/'))).toEqual([]);
  });

  test('one that honours the condition except in a race', async () => {
    const underWay = new Set<string>();
    const seen = new Set<string>();
    await throughProxy(({ method, url }, response) => {
      if (method !== 'PUT') return undefined;
      if (underWay.has(url!)) return { before: 200 };
      if (!seen.has(url!)) underWay.add(url!);
      seen.add(url!);
      response.on('finish', () => underWay.delete(url!));
      return undefined;
    });
    await expect(commit()).rejects.toThrow(/does not honour conditional puts/);
  });

  test('one that only lets us read', async () => {
    await throughProxy(({ method }) => (method === 'PUT' ? { before: 403 } : undefined));
    const root = newPrefix();
    expect(await openStorage(root).list(root)).toEqual([]);
    await expect(openStorage(root).checkWritable(root)).rejects.toThrow(/403.*s3:PutObject/);
  });

  test('one without the bucket, or the login', async () => {
    await expect(openStorage('s3://absent').list('s3://absent')).rejects.toThrow(/Create the/);
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'a wrong secret');
    await expect(commit()).rejects.toThrow(/^(?!.*wrong secret).*Check AWS_ACCESS_KEY_ID/);
  });

  test('one that never answers', async () => {
    vi.stubEnv('AWS_ENDPOINT_URL', await serverWith((request) => request.socket.destroy()));
    const root = newPrefix();
    const reading = openStorage(root, AbortSignal.timeout(100)).read(`${root}/file`);
    await expect(reading).rejects.toThrow(/Could not read s3:.*Check the server/);
  });
});
