import { setTimeout as sleep } from 'node:timers/promises';

/** A look that is repeated takes at most a twentieth of the time. */
const REST_PER_WORK = 19;

/**
 * For a look at something that changes, whose cost may grow. The function that it returns gives the
 * last answer, unless that is old enough to look again. Calls may overlap.
 */
export function paced<Answer>(
  look: () => Promise<Answer>,
  leastRestMs: number,
): () => Promise<Answer> {
  let answer: Promise<Answer> | undefined;
  let dueAt = 0;
  return () => {
    const startedAt = performance.now();
    if (answer && startedAt < dueAt) return answer;
    dueAt = Infinity;
    answer = look().finally(() => {
      const now = performance.now();
      dueAt = now + Math.max(leastRestMs, REST_PER_WORK * (now - startedAt));
    });
    return answer;
  };
}

/** Waits for some time, or until a signal. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}
