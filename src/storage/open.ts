import { isBucketAddress } from './address.ts';
import { Bucket } from './bucket.ts';
import { BucketClient } from './bucket-client.ts';
import { Disk } from './disk.ts';
import type { Storage } from './storage.ts';

/** The storage under a store's address. Once `cancelled` aborts, it waits for no failing server. */
export function openStorage(root: string, cancelled?: AbortSignal): Storage {
  return isBucketAddress(root) ? new Bucket(root, new BucketClient({ cancelled })) : new Disk(root);
}
