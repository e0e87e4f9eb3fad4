import { refuse } from '../../base/errors.ts';
import { giveSignOfLife } from '../../base/signs-of-life.ts';

const DEFAULT_STALL_SECONDS = 60;

/** Loading a city takes far longer than any step of it. */
export const LOADING_TIMEOUT_FACTOR = 10;

/** Time is counted in ticks, so that a suspended job or a sleeping laptop does not look hung. */
const TICKS = 20;

/** A time limit that an environment variable may change. */
export function secondsIn(variable: string, usual: number): number {
  const given = process.env[variable];
  const seconds = given ? Number(given) : usual;
  if (seconds > 0 && seconds <= 86400) return seconds;
  const message = `${variable} must be a number above 0 and at most 86400, not ${JSON.stringify(given)}.`;
  return refuse(message);
}

/** How many seconds SUMO may take over one request before it counts as hung. */
export function stallLimit(): number {
  return secondsIn('GREENFORK_STALL_SECONDS', DEFAULT_STALL_SECONDS);
}

/** Calls `onStall` when one wait has lasted too long, and again each time that it lasts as long again. */
export class Watchdog {
  private readonly timer: NodeJS.Timeout;
  private ticksLeft = Infinity;
  private isWithinLimit = false;

  constructor(onStall: (seconds: number) => void, seconds = stallLimit()) {
    const tick = (): void => {
      if (this.isWithinLimit) giveSignOfLife();
      if (--this.ticksLeft >= 0) return;
      this.isWithinLimit = false;
      this.ticksLeft = TICKS;
      onStall(seconds);
    };
    this.timer = setInterval(tick, (seconds * 1000) / TICKS).unref();
  }

  /** `timeoutFactor` multiplies the limit. One wait is watched at a time. */
  async watch<T>(wait: Promise<T>, timeoutFactor = 1): Promise<T> {
    this.ticksLeft = TICKS * timeoutFactor;
    this.isWithinLimit = true;
    giveSignOfLife();
    try {
      return await wait;
    } finally {
      this.ticksLeft = Infinity;
      this.isWithinLimit = false;
    }
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
