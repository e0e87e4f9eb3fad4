import { resolve } from 'node:path';
import { refuse } from '../base/errors.ts';

const SCHEME = 's3://';

export function isBucketAddress(address: string): boolean {
  return address.startsWith(SCHEME);
}

/** The one spelling of a store's address: an absolute path, or `s3://BUCKET[/PREFIX]`. */
export function storeAddress(given: string): string {
  const [, scheme, rest = ''] = /^([a-z][a-z\d+.-]*):\/\/(.*)$/is.exec(given) ?? [];
  // Libraries for paths, such as Python's, make one slash of the two.
  if (/^s3:\/(?!\/)/i.test(given))
    refuse(
      "The store's address lacks a slash. Write s3://BUCKET/PREFIX, as text and not as a path.",
    );
  if (scheme === undefined) return resolve(given);
  // The rest of such an address may hold a password, so messages quote none of it.
  if (scheme.toLowerCase() !== 's3')
    refuse(
      `A store cannot be at ${scheme}://. Give a folder or s3://BUCKET/PREFIX, with the server in AWS_ENDPOINT_URL if it is not Amazon's.`,
    );
  const [bucket = '', ...names] = rest.split('/');
  if (!/^[a-z\d][a-z\d.-]{1,61}[a-z\d]$/.test(bucket))
    refuse(
      "The store's address names no bucket. Write s3://BUCKET/PREFIX, where BUCKET has 3 to 63 small letters, digits, dots and hyphens. The server goes in AWS_ENDPOINT_URL, and the login in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
    );
  if (names.includes('.') || names.includes('..'))
    refuse('A prefix in a bucket cannot have "." or ".." as a part. Write it out in full.');
  return SCHEME + [bucket, ...names.filter(Boolean)].join('/');
}

export function bucketAndKey(address: string): { Bucket: string; Key: string } {
  const [Bucket = '', ...names] = address.slice(SCHEME.length).split('/');
  return { Bucket, Key: names.join('/') };
}
