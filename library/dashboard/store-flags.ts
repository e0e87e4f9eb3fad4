import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { shellWord } from '../../src/base/format.ts';
import { DEFAULT_STORE } from '../../src/base/paths.ts';
import { isBucketAddress, storeAddress } from '../../src/storage/address.ts';
import type { StoreValues } from '../options/store.ts';

function isDefault(store: string): boolean {
  return storeAddress(store) === resolve(DEFAULT_STORE);
}

/** For the dashboard's commands, which may be pasted in any folder. */
export function storeFlagsOf({ store, log }: StoreValues): string {
  const storeFlag = isDefault(store) ? '' : ` --store ${shellWord(storeAddress(store))}`;
  return log === 'file' ? storeFlag : `${storeFlag} --log ${shellWord(log)}`;
}

/** For a report, which others will read. They name no home folder, bucket or broker. */
export function sharedStoreFlagsOf({ store }: StoreValues): string {
  if (isDefault(store)) return '';
  if (isBucketAddress(storeAddress(store))) return ' --store s3://BUCKET/PREFIX';
  const isWithin = (folder: string): boolean => resolve(store).startsWith(folder + sep);
  if (isWithin(homedir())) return ` --store ~/${shellWord(relative(homedir(), store))}`;
  const isNear = isAbsolute(store) && isWithin(process.cwd());
  return ` --store ${shellWord(isNear ? relative('.', store) : store)}`;
}
