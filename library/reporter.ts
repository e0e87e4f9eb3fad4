import { setMaxListeners } from 'node:events';
import { clamp } from 'es-toolkit';
import type { Warning } from '../src/sumo/scenario/warnings.ts';

/** What a call tells its caller while it runs. */
export type ProgressEvent =
  | {
      readonly type: 'progress';
      /** The part of the work that is under way, such as `generate`, `sft` or `evaluate`. */
      readonly stage: string;
      /** How much of the stage is done, from 0 to 1. */
      readonly share: number;
      /** Its latest figures, in words. */
      readonly detail?: string;
    }
  | {
      readonly type: 'notice';
      readonly message: string;
      /** Of a warning, such as one about a scenario. A call gives one notice on each. */
      readonly subject?: string;
    };

export interface CallOptions {
  /** If it throws, the call is cancelled and rejects with that error. */
  readonly onProgress?: ((event: ProgressEvent) => void) | undefined;
  /** Cancels the call, which stops its work and rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/**
 * A call's line to its caller. Reporting progress throws once the call is cancelled, so work that
 * reports needs no signal of its own.
 */
export class Reporter {
  private readonly cancellation = new AbortController();
  readonly signal: AbortSignal = this.cancellation.signal;
  private endsByCancel = false;
  private readonly subjects = new Set<string>();

  constructor(private readonly caller: CallOptions = {}) {
    // Each worker process and each followed dataset listens.
    setMaxListeners(0, this.signal);
    caller.signal?.addEventListener('abort', this.followCaller);
    if (caller.signal?.aborted) this.followCaller();
  }

  readonly notify = (message: string): void => this.emit({ type: 'notice', message });

  /** For what may happen many times, or in each worker. */
  readonly notifyOnce = (message: string): void =>
    this.emit({ type: 'notice', message, subject: message });

  /** Passes on those of a scenario's warnings whose kind this call has not yet told of. */
  warn(scenario: string, warnings: readonly Warning[]): void {
    for (const { kind, message } of warnings)
      this.emit({
        type: 'notice',
        message: `${scenario}: ${message}`,
        subject: `${scenario}: ${kind}`,
      });
  }

  progress(stage: string, share: number, detail?: string): void {
    this.emit({ type: 'progress', stage, share: clamp(share, 0, 1), ...(detail && { detail }) });
    this.signal.throwIfAborted();
  }

  /** Starts a stage, and gives the function that reports on it. */
  stage(name: string): (share: number, detail?: string) => void {
    this.progress(name, 0);
    return (share, detail) => this.progress(name, share, detail);
  }

  /** For another verb that runs as a part of this call. */
  get nested(): CallOptions {
    return { onProgress: (event) => this.emit(event), signal: this.signal };
  }

  /** For work that goes on until it is cancelled, so that the caller's signal is its normal end. */
  runUntilCancelled(): void {
    this.endsByCancel = true;
  }

  /** Throws if work that has come to its end must still not count as done. */
  checkFinished(): void {
    const isByCaller =
      this.caller.signal?.aborted && this.caller.signal.reason === this.signal.reason;
    if (!(this.endsByCancel && isByCaller)) this.signal.throwIfAborted();
  }

  /** Lets go of the caller's signal, which may outlive many calls. */
  close(): void {
    this.caller.signal?.removeEventListener('abort', this.followCaller);
  }

  private readonly followCaller = (): void => this.cancellation.abort(this.caller.signal?.reason);

  private emit(event: ProgressEvent): void {
    if (event.type === 'notice' && event.subject !== undefined) {
      if (this.subjects.has(event.subject)) return;
      this.subjects.add(event.subject);
    }
    try {
      this.caller.onProgress?.(event);
    } catch (error) {
      this.cancellation.abort(error);
    }
  }
}
