import type { Call } from '../simulator.ts';

/** The record of helper/calls.h: when somebody has been waiting for each link. */
export class Calls {
  /** Values are replaced and never changed, so a copy can share them. */
  private readonly latest: Map<string, Call>;
  /** A copy starts without any. */
  private readonly ended: Call[] = [];

  constructor(original?: Calls) {
    this.latest = new Map(original?.latest);
  }

  get all(): Call[] {
    return [...this.ended, ...this.latest.values()];
  }

  /** Somebody waits for a link in the step that ends at `nowMs`. */
  place(signal: number, link: number, nowMs: number, stepMs: number): void {
    if (link < 0) return;
    const key = `${signal} ${link}`;
    const last = this.latest.get(key);
    const goesOn = last !== undefined && last.untilMs >= nowMs - stepMs;
    if (last && !goesOn) this.ended.push(last);
    const fromMs = goesOn ? last.fromMs : nowMs - stepMs;
    this.latest.set(key, { signal, link, fromMs, untilMs: nowMs });
  }

  /** For how long somebody has been waiting without a break, or 0. */
  lastedMs(signal: number, link: number, nowMs: number): number {
    const last = this.latest.get(`${signal} ${link}`);
    return last?.untilMs === nowMs ? nowMs - last.fromMs : 0;
  }
}
