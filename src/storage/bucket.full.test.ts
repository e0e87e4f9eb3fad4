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

test.for(UNCLEAR)(
  'a put that meets %o is read back, and only its writer has won',
  async (fault) => {
    let isDue = false;
    await throughProxy(({ method, url }) => {
      if (!isDue || method !== 'PUT' || !url!.includes('/files/')) return undefined;
      isDue = false;
      return fault;
    });
    const root = newPrefix();
    const storage = openStorage(root);
    const disturbed = async <Result>(work: () => Promise<Result>) => {
      isDue = true;
      const result = await work();
      expect(isDue).toBe(false);
      return result;
    };
    const create = () => storage.create(`${root}/files/commit`, 'the same');
    expect([await disturbed(create), await disturbed(create)]).toEqual([true, false]);
    const path = `${root}/files/data`;
    await disturbed(() => storage.add(path, async (local) => writeFileSync(local, 'rows')));
    expect(String(await storage.read(path))).toBe('rows');
  },
);

describe('a server that will not do is refused, with the cure', () => {
  const commit = (root = newPrefix()) => openStorage(root).create(`${root}/commit`, '');

  test.for([200, 501])('one that answers %i to every conditional put', async (status) => {
    const paths: string[] = [];
    await throughProxy(({ url }) => {
      paths.push(url!);
      return { before: status };
    });
    await expect(commit()).rejects.toThrow(/does not honour conditional puts.*MinIO/);
    expect(paths.filter((path) => !path.includes('store.json'))).toEqual([]);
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
