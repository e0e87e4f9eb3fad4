import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, temporaryFolder } from '../../../testing/fixtures.ts';
import { publish } from './destination.ts';

const writeNew = (draft: string) => writeFile(draft, 'new');

test('a failed write leaves the old file, and no draft', async () => {
  const path = fileWith('a.csv', 'old');
  const failing = publish({ path, overwrite: true }, async (draft) => {
    await writeNew(draft);
    throw new Error('disk full');
  });
  await expect(failing).rejects.toThrow('disk full');
  expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([['a.csv'], 'old']);
});

test('a file that appears during the export is kept', async () => {
  const path = join(temporaryFolder(), 'a.csv');
  const racing = publish({ path, overwrite: false }, async (draft) => {
    await writeNew(draft);
    writeFileSync(path, 'theirs');
  });
  await expect(racing).rejects.toThrow(/exists.*--overwrite/);
  expect(readFileSync(path, 'utf8')).toBe('theirs');
});

test('a file never replaces a folder or a link', async () => {
  const [folder, link] = ['folder', 'link'].map((name) => join(temporaryFolder(), name));
  mkdirSync(folder!);
  symlinkSync(fileWith('a.csv', 'old'), link!);
  await expect(publish({ path: folder!, overwrite: true }, writeNew)).rejects.toThrow(
    /is a folder/,
  );
  await expect(publish({ path: link!, overwrite: true }, writeNew)).rejects.toThrow(/not a plain/);
});
