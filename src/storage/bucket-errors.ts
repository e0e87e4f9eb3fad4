import { GreenforkError, messageOf } from '../base/errors.ts';

interface SdkError {
  readonly name?: string;
  readonly code?: string;
  readonly syscall?: string;
  readonly $response?: { readonly headers?: Readonly<Record<string, string | undefined>> };
  readonly $metadata?: { readonly httpStatusCode?: number };
}

const NETWORK_CODES =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|ERR_STREAM_PREMATURE_CLOSE)$/;

/** The SDK corrects its clock after the last of these. */
const TRANSIENT_NAMES = ['TimeoutError', 'RequestTimeout', 'InternalError', 'RequestTimeTooSkewed'];

const WRONG_LOGIN = ['InvalidAccessKeyId', 'SignatureDoesNotMatch', 'ExpiredToken', 'InvalidToken'];

export function statusOf(error: unknown): number | undefined {
  return (error as SdkError).$metadata?.httpStatusCode;
}

/** The bucket's region, if the server has refused a request for going to another. */
export function regionNamedBy(error: unknown): string | undefined {
  const isRefusal = [301, 400].includes(statusOf(error) ?? 0);
  return isRefusal ? (error as SdkError).$response?.headers?.['x-amz-bucket-region'] : undefined;
}

/** A missing bucket is a 404 too, but a reply to HEAD has no body to tell so. */
export function isMissing(error: unknown): boolean {
  return statusOf(error) === 404 && (error as SdkError).name !== 'NoSuchBucket';
}

/** Whether the same request may succeed later. Such a request may also have taken effect. */
export function isTransient(error: unknown): boolean {
  const { name = '', code = '' } = error as SdkError;
  const status = statusOf(error) ?? 0;
  // 409 is a conditional put that met another. 501 and 507 say that it is unsupported, or full.
  const isBusy = [408, 409, 429, 500, 502, 503, 504].includes(status);
  return isBusy || TRANSIENT_NAMES.includes(name) || NETWORK_CODES.test(code);
}

export function unconditional(root: string): GreenforkError {
  return new GreenforkError(
    'system',
    `The server of ${root} does not honour conditional puts (If-None-Match), so two writers could overwrite each other's commits. Use one that does, such as Amazon S3, MinIO from 2025.01.20 or SeaweedFS from 4.18.`,
  );
}

function cureFor(error: unknown): string {
  const { name = '' } = error as SdkError;
  if (name === 'CredentialsProviderError')
    return 'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.';
  if (name === 'NoSuchBucket') return 'Create the bucket, or check its name and AWS_ENDPOINT_URL.';
  if (WRONG_LOGIN.includes(name)) return 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.';
  if (statusOf(error) === 403)
    return 'Check the login. Reading needs s3:ListBucket and s3:GetObject, and writing s3:PutObject and s3:DeleteObject too.';
  if (statusOf(error) === 507) return 'Free some space there, and run the same command again.';
  return 'Check the server, AWS_ENDPOINT_URL and AWS_REGION, and run the same command again.';
}

/** `action` is what could not be done, such as "read s3://bucket/key". */
export function explained(error: unknown, action: string): unknown {
  const { name = 'Error', code, syscall } = error as SdkError;
  const isOfThisMachine = syscall !== undefined && !isTransient(error);
  if (error instanceof GreenforkError || isOfThisMachine) return error;
  const status = statusOf(error);
  const said = (messageOf(error).split('\n')[0] || code) ?? '';
  // A reply without a body, such as one to HEAD, names no error.
  const answer =
    name === 'Unknown' ? `HTTP ${status ?? ''}` : `${said} (${name}, HTTP ${status ?? ''})`;
  const cause = status === undefined ? said : answer;
  const message = `Could not ${action}: ${cause.replace(/\.$/, '')}. ${cureFor(error)}`;
  return Object.assign(new GreenforkError('system', message), { cause: error });
}
