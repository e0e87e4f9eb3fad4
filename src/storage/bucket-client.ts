import { setTimeout as sleep } from 'node:timers/promises';
import type { S3Client } from '@aws-sdk/client-s3';
import { explained, isTransient, regionNamedBy, statusOf } from './bucket-errors.ts';
import type * as Sdk from './sdk.ts';

/** A server that has answered before is waited for. One that never has is probably misnamed. */
const RETRY_MS = 90_000;
const FIRST_CONTACT_RETRY_MS = 2000;
const LONGEST_PAUSE_MS = 2000;

/** Other servers take any region, and Amazon answers with the bucket's. */
const DEFAULT_REGION = 'us-east-1';

export type Connection = typeof Sdk & { readonly client: S3Client };

export interface ClientOptions {
  /** Once it has aborted, a failed request is not tried again. */
  readonly cancelled?: AbortSignal | undefined;
  /** Takes the place of the SDK, and of the server that the environment names. */
  readonly connect?: (region?: string) => Promise<Connection>;
  /** Times the retries, in milliseconds. */
  readonly clock?: { now(): number; sleep(ms: number): Promise<void> };
}

const REAL_CLOCK = { now: (): number => performance.now(), sleep };

/** The server that the environment names in place of Amazon's. */
export function ownEndpoint(): string | undefined {
  return process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL || undefined;
}

export async function connectToServer(region?: string): Promise<Connection> {
  // The warning is about later releases of the SDK than the one that Greenfork depends on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const sdk = await import('./sdk.ts');
  const { AWS_REGION, AWS_DEFAULT_REGION } = process.env;
  const hasOwnServer = ownEndpoint() !== undefined;
  const configuredRegion = (): Promise<string> =>
    new sdk.S3Client().config.region().catch(() => DEFAULT_REGION);
  const client = new sdk.S3Client({
    region:
      region ||
      AWS_REGION ||
      AWS_DEFAULT_REGION ||
      (hasOwnServer ? DEFAULT_REGION : await configuredRegion()),
    // Few servers of one's own have a host name for each bucket.
    ...(hasOwnServer && { forcePathStyle: true }),
    // The SDK cannot send a stream again, nor retry a body that breaks off.
    maxAttempts: 1,
    // Many servers refuse the SDK's trailing checksums. Uploads state their MD5 instead.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 5000, socketTimeout: 30_000 },
    // It would print a line for each stream that fails.
    logger: { debug: ignore, info: ignore, warn: ignore, error: ignore },
  });
  return { ...sdk, client };
}

function ignore(): void {
  return undefined;
}

/** Sends requests to S3, with the SDK's usual credentials, and sends again those that may pass. */
export class BucketClient {
  private connection: Promise<Connection> | undefined;
  private hasAnswered = false;
  /** The bucket's, once the server has said that it is not the configured one. */
  private region: string | undefined;

  constructor(private readonly options: ClientOptions = {}) {}

  /** `send` may be called many times. `action` says what it does, such as "read s3://bucket/key". */
  async request<Result>(
    action: string,
    send: (connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    const { cancelled, connect = connectToServer, clock = REAL_CLOCK } = this.options;
    let failingSince: number | undefined;
    for (let tries = 0; ; tries++) {
      const { region } = this;
      const connection = await (this.connection ??= connect(region));
      try {
        const result = await send(connection);
        this.hasAnswered = true;
        return result;
      } catch (error) {
        this.hasAnswered ||= statusOf(error) !== undefined;
        // The SDK can follow such an answer too, but anew for each request, and not with a stream.
        const named = regionNamedBy(error);
        if (named !== undefined && region === undefined) {
          if (this.region === undefined) this.connection = undefined;
          this.region = named;
          continue;
        }
        failingSince ??= clock.now();
        const limit = this.hasAnswered ? RETRY_MS : FIRST_CONTACT_RETRY_MS;
        const mayRetry = clock.now() - failingSince < limit && !cancelled?.aborted;
        if (!mayRetry || !isTransient(error)) throw explained(error, action);
        // The first pause is nothing: a connection that the server closed while idle is common.
        if (tries > 0) await clock.sleep(Math.min(LONGEST_PAUSE_MS, 10 * 2 ** tries));
      }
    }
  }
}
