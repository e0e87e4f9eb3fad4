import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openVersion, validateDataset } from '../library/index.ts';
import { openStorage } from '../src/storage/open.ts';
import { filesUnder } from '../src/storage/storage.ts';
import { refusal, runJson } from '../testing/cli.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { newPrefix, throughProxy, useS3 } from '../testing/s3.ts';

useS3();

const GENERATE = ['generate', 'junction', '--dataset', 'd', '--duration', '90', '--horizons', '10'];

test('machines that share only a bucket generate, train, evaluate and repair', async () => {
  const store = newPrefix();
  const cwd = temporaryFolder();
  // Each command has an empty cache, as on another machine.
  const run = (...args: string[]) =>
    runJson([...args, '--store', store], { cwd, env: { GREENFORK_S3_CACHE: temporaryFolder() } });
  const [made, local] = await Promise.all([
    run(...GENERATE, '--episodes', '2', '--workers', '1'),
    runJson([...GENERATE, '--episodes', '2', '--workers', '1', '--store', `${cwd}/local`]),
  ]);
  expect(made).toEqual(local);
  const all = async (own: string) =>
    (await openVersion('d', { store: own })).query('FROM decisions ORDER BY id');
  const rows = await all(`${cwd}/local`);
  expect(await all(store)).toEqual(rows);

  await Promise.all([
    run('train', 'd', '--model', 'mlp', '--steps', '5', '--out', 'model'),
    run('verify', 'd', '--sample', '1'),
  ]);
  await run('evaluate', 'junction', '--policy', 'model', '--seeds', '101', '--end', '120');
  expect(readdirSync(cwd).sort()).toEqual(['local', 'model']);

  // This process has the sound file in its cache, but `validate` must not be deceived by one.
  const storage = openStorage(store);
  const files = await filesUnder(storage, `${store}/datasets/d/decisions`);
  const { path, size } = files.find((file) => file.path.endsWith('.parquet'))!;
  await storage.replace(path, Buffer.alloc(size));
  expect(await validateDataset({ datasets: ['d'], store })).toMatchObject({ ok: false });
  await expect(all(store)).rejects.toThrow(`${path} does not match its checksum`);
  expect(await run('dataset', 'rebuild', 'd')).toMatchObject({ restoredTags: ['trained-0'] });
  expect(await all(store)).toEqual(rows);
});

test('a bucket that cannot be written to is found before any episode runs', async () => {
  await throughProxy(({ method }) => (method === 'PUT' ? { before: 403 } : undefined));
  const message = await refusal([...GENERATE, '--store', newPrefix()]);
  expect(message).toMatch(/^error: Could not write s3:.*s3:PutObject[^\n]*\n$/);
});
