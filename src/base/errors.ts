/** Programs tell errors apart by these. */
export const ERROR_CODES = [
  'bad-option',
  'bad-scenario',
  'no-signals',
  'no-traffic',
  'setup',
  'simulation',
  'unknown-dataset',
  'unknown-version',
  'empty-dataset',
  'bad-sql',
  'bad-state',
  'bad-model',
  'model-server',
  'diverged',
  'bad-import',
  'bad-workflow',
  'bad-policy',
  'corrupt',
  'log-expired',
  'log-replaced',
  'log-unreachable',
  'newer-format',
  'system',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** A failure that the user can act on. Its message names the cause and what to do. */
export class GreenforkError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
    this.name = 'GreenforkError';
  }
}

export function hasCode(error: unknown, ...codes: readonly ErrorCode[]): error is GreenforkError {
  return error instanceof GreenforkError && codes.includes(error.code);
}

/** Refuses an option or an argument. */
export function refuse(message: string): never {
  throw new GreenforkError('bad-option', message);
}

/** For a model or a policy whose files are no longer those that its id was made from. */
export function changedInUse(name: string): GreenforkError {
  const message = `${name} changed while it was in use. Run the same command again.`;
  return new GreenforkError('bad-model', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The operating system's code for a failed call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error
    ? String(error.code)
    : undefined;
}

/** Has a failed call to the operating system name a path, where it names none. A full disk's does not. */
export async function atPath<T>(path: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Error && systemCode(error) && !('path' in error))
      Object.assign(error, { path, message: `${error.message} '${path}'` });
    throw error;
  }
}

const SYSTEM_HINTS: Record<string, string | undefined> = {
  ENOSPC: 'Free some disk space, and run the same command again.',
  EFBIG: 'Raise the limit on the size of a file, or choose another disk.',
  EACCES: 'Check the permissions, or choose another path.',
  EROFS: 'Choose a path that can be written to.',
};

/** An error's message, and for a failed call to the operating system, what to do about it. */
export function withHint(error: unknown): string {
  const code = systemCode(error);
  return code
    ? `${messageOf(error)}. ${SYSTEM_HINTS[code] ?? 'Check the path.'}`
    : messageOf(error);
}

/** Refuses data stored by a later release, which this one might misread. */
export function checkFormat(what: string, found: number, supported: number): void {
  if (found <= supported) return;
  throw new GreenforkError(
    'newer-format',
    `${what} has format ${found}, and this Greenfork reads up to ${supported}. Upgrade Greenfork.`,
  );
}
