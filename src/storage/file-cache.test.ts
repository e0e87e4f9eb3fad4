import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { FileCache } from './file-cache.ts';

test('the cache keeps what was used last, within its limit, and takes no file from a borrower', async () => {
  const folder = temporaryFolder();
  vi.stubEnv('GREENFORK_S3_CACHE', folder);
  vi.stubEnv('GREENFORK_S3_CACHE_MIB', '2.5');
  const fetched: string[] = [];
  const borrow = (name: string) =>
    new FileCache().borrow([name], false, async (address, local) => {
      fetched.push(address);
      writeFileSync(local, address.repeat(1e6));
    });
  const held = await borrow('a');
  for (const name of ['b', 'c', 'b', 'd', 'b', 'c']) {
    await sleep(15);
    await (await borrow(name)).release();
  }
  expect(fetched).toEqual(['a', 'b', 'c', 'd', 'c']);
  expect(readdirSync(`${folder}/files`)).toHaveLength(2);
  expect(readFileSync(held.paths[0]!, 'utf8')).toBe('a'.repeat(1e6));
  await held.release();
  expect(readdirSync(`${folder}/loans`, { recursive: true })).toHaveLength(1);
});
