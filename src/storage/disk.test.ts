import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { storageContract } from '../../testing/contracts/storage.ts';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { storeAddress } from './address.ts';
import { Disk } from './disk.ts';

storageContract(temporaryFolder);

test('a folder that cannot be made is named', async () => {
  const root = temporaryFolder();
  writeFileSync(`${root}/datasets`, '');
  await expect(new Disk(root).checkWritable(`${root}/datasets/d`)).rejects.toThrow(
    `${root}/datasets, which is a file`,
  );
});

test('an address has one spelling, and one that is no folder or bucket is refused', () => {
  expect(storeAddress('S3://my.bucket//a/b/')).toBe('s3://my.bucket/a/b');
  expect(storeAddress('s3://bucket/')).toBe('s3://bucket');
  expect(storeAddress('./s3:/bucket')).toBe(resolve('s3:', 'bucket'));
  for (const address of [
    's3://',
    's3:/bucket',
    's3://key:secret@host/b',
    's3://b1/../x',
    'https://secret@b/p',
  ])
    expect(() => storeAddress(address), address).toThrow(/^(?!.*secret).*(Write|Give) /);
});
