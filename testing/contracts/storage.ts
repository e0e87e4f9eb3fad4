import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { numberedName } from '../../src/storage/numbered.ts';
import { openStorage } from '../../src/storage/open.ts';
import { filesUnder, moveFolder, withLocalFiles } from '../../src/storage/storage.ts';
import { Watermark } from '../../src/storage/watermark.ts';

/** What the log and the store rely on. `newRoot` gives the address of an empty store. */
export function storageContract(newRoot: () => string, storageAt = openStorage) {
  const open = () => {
    // Each of these characters means something in a URL, in XML or in a pattern.
    const root = `${newRoot()}/a b+c%20&<é>[1]?`;
    return { root, storage: storageAt(root) };
  };

  test('what was never written is missing, and deleting it is no fault', async () => {
    const { root, storage } = open();
    const path = `${root}/no/file`;
    expect([await storage.read(path), await storage.stat(path)]).toEqual([undefined, undefined]);
    expect(await storage.list(`${root}/no`)).toEqual([]);
    expect(await storage.existing(`${root}/no`, ['a', 'b'])).toEqual([]);
    expect(await filesUnder(storage, root)).toEqual([]);
    await storage.remove(path);
    await storage.sync(`${root}/no`);
    const borrowing = storage.borrow([path], { fresh: false });
    expect(await withLocalFiles(borrowing, async (paths) => paths.map(existsSync))).toEqual([
      false,
    ]);
  });

  test.for(['the same', 'other'])('of racing writers with %s content, one wins', async (kind) => {
    const { root } = open();
    const contents = range(8).map((writer) => (kind === 'other' ? `writer ${writer}` : ''));
    const won = await Promise.all(
      contents.map((content) => storageAt(root).create(`${root}/f`, content)),
    );
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(String(await storageAt(root).read(`${root}/f`))).toBe(contents[won.indexOf(true)]);
  });

  test('a replaced file has another stamp, and a deleted one frees its name', async () => {
    const { root, storage } = open();
    const path = `${root}/f`;
    await storage.create(path, 'one');
    const before = (await storage.stat(path))!;
    expect(before).toMatchObject({ path, size: 3 });
    expect(Math.abs(before.changedAt - Date.now())).toBeLessThan(600_000);
    await storage.replace(path, Uint8Array.of(0, 255, 10));
    expect([...(await storage.read(path))!]).toEqual([0, 255, 10]);
    expect((await storage.stat(path))!.stamp).not.toBe(before.stamp);
    await storage.remove(path);
    expect(await storage.create(path, 'three')).toBe(true);
  });

  test('listings are sorted, and keep to their folder', async () => {
    const { root, storage } = open();
    const names = ['d/b/deep/f', 'd/b.txt', 'd/c', 'd/a', 'd2/a'];
    for (const name of names) await storage.create(`${root}/${name}`, name);
    expect(await storage.list(`${root}/d`)).toEqual(['a', 'b', 'b.txt', 'c']);
    expect(await storage.list(`${root}/d`, 'b.txt')).toEqual(['c']);
    expect(await storage.existing(`${root}/d`, ['a', 'ab', 'c', 'd'])).toEqual(['a', 'c']);
    expect(await storage.stat(`${root}/d`)).toBeUndefined();
    const walked = await filesUnder(storage, `${root}/d`);
    const inOrder = ['d/a', 'd/b.txt', 'd/b/deep/f', 'd/c'].map((name) => `${root}/${name}`);
    expect(walked).toEqual(await Promise.all(inOrder.map((path) => storage.stat(path))));
  });

  test('names are found among more files than one request lists', async () => {
    const { root, storage } = open();
    const files = range(8).flatMap((n) => ['crc', 'json'].map((kind) => numberedName(n, kind)));
    for (const name of files) await storage.create(`${root}/d/${name}`, '');
    const wanted = [0, 7].map((number) => numberedName(number, 'json'));
    expect(await storage.existing(`${root}/d`, wanted)).toEqual(wanted);
  });

  test('a file is added whole or not at all, and can be copied and borrowed', async () => {
    const { root, storage } = open();
    const bytes = Buffer.from(range(3_000_000).map((index) => index % 251));
    const added = await storage.add(`${root}/d/f`, async (local) => writeFileSync(local, bytes));
    expect(added).toEqual(await storage.stat(`${root}/d/f`));
    const failing = storage.add(`${root}/d/half`, async (local) => {
      writeFileSync(local, 'half');
      throw new Error('no space');
    });
    await expect(failing).rejects.toThrow('no space');
    await moveFolder(storage, `${root}/d`, `${root}/e`);
    expect(await storage.list(root)).not.toContain('d');
    expect(await storage.list(`${root}/e`)).toEqual(['f']);
    for (const fresh of [false, true]) {
      const borrowing = storage.borrow([`${root}/e/f`, `${root}/d/f`], { fresh });
      await withLocalFiles(borrowing, async ([moved, gone]) => {
        expect(readFileSync(moved!).equals(bytes)).toBe(true);
        expect(existsSync(gone!)).toBe(false);
      });
    }
  });

  test('a watermark never falls, and leaves one file', async () => {
    const { root, storage } = open();
    const watermark = new Watermark(storage, `${root}/marks`);
    expect(await watermark.read()).toBe(0);
    for (const number of [5, 3, 9, 9]) await watermark.raiseTo(number);
    expect(await storage.list(`${root}/marks`)).toHaveLength(1);
    await watermark.raiseTo(7);
    expect(await watermark.read()).toBe(9);
  });

  test('a store has one identity, which no other has', async () => {
    const { root, storage } = open();
    await storage.checkWritable(`${root}/datasets/new`);
    const identity = await storage.identity();
    expect(await storageAt(root).identity()).toBe(identity);
    expect(await open().storage.identity()).not.toBe(identity);
  });
}
