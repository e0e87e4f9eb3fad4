import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { shellWord } from '../../src/base/format.ts';
import { sharedStoreFlagsOf, storeFlagsOf } from './store-flags.ts';

test("the dashboard's commands name a store and a log that are not the default", () => {
  expect(storeFlagsOf({ store: './greenfork-store', log: 'file' })).toBe('');
  expect(storeFlagsOf({ store: 'other', log: 'kafka://127.0.0.1:9' })).toBe(
    ` --store ${shellWord(resolve('other'))} --log kafka://127.0.0.1:9`,
  );
});

test("a report's commands name neither the home folder nor a broker", () => {
  const store = join(homedir(), 'my store');
  expect(sharedStoreFlagsOf({ store, log: 'kafka://127.0.0.1:9' })).toBe(" --store ~/'my store'");
});
