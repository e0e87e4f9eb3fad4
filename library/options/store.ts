import * as z from 'zod';
import { DEFAULT_STORE } from '../../src/base/paths.ts';
import { parseAddress } from '../../src/log/kafka/address.ts';
import { kind, text, type ValuesOf } from './kinds.ts';

export { storeAddress } from '../../src/storage/address.ts';

/** A wrong address is refused by `parseAddress`, whose message quotes no password. */
const logAddress = kind(
  z.string().refine((log) => log === 'file' || parseAddress(log)),
  { placeholder: '<log>', expects: 'file or kafka://HOST:PORT' },
);

/** Every verb takes these. */
export const storeOptions = {
  store: text('<store>')
    .default(DEFAULT_STORE)
    .describe('where the log, datasets and blobs are: a folder, or s3://BUCKET/PREFIX'),
  log: logAddress.default('file').describe('where events go: file, or kafka://HOST:PORT[/PREFIX]'),
};

export type StoreValues = ValuesOf<typeof storeOptions>;
