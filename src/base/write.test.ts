import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { writeAtomically } from './atomic-write.ts';
import { appendFile, makeFolder, writeFile, writeStream } from './write.ts';

test.for([
  writeFile,
  appendFile,
  (path: string, text: string) => writeStream(path, Readable.from([text])),
])('a full disk is reported with the path that the user gave (%#)', async (write) => {
  const folder = temporaryFolder();
  const out = join(folder, 'out');
  const writing = writeAtomically(
    out,
    async () => false,
    async (draft) => {
      await makeFolder(draft);
      symlinkSync('/dev/full', join(draft, 'part'));
      await write(join(draft, 'part'), 'text');
    },
  );
  await expect(writing).rejects.toThrow(`no space left on device, write '${out}/part'`);
  expect(readdirSync(folder)).toEqual([]);
});

test("a stream's source keeps its own error", async () => {
  const source = new Readable({
    read() {
      this.destroy(Object.assign(new Error('reset'), { syscall: 'read', code: 'ECONNRESET' }));
    },
  });
  await expect(writeStream(join(temporaryFolder(), 'a'), source)).rejects.toThrow(/^reset$/);
});

test('folders are made with their parents, or refused by name', async () => {
  const deep = join(temporaryFolder(), 'a', 'b', 'c');
  await Promise.all([makeFolder(deep), makeFolder(deep)]);
  expect(statSync(deep).isDirectory()).toBe(true);
  await writeFile(join(deep, 'file'), '');
  await expect(makeFolder(join(deep, 'file'))).rejects.toThrow(/EEXIST.*file/);
  await expect(makeFolder('/proc/x/y')).rejects.toThrow("mkdir '/proc/x'");
});
