import type { CalibratedSite, Engine, EngineChoice, StagedSlot } from './engine.ts';
import { openEngine } from './engines.ts';
import { kindOf, slotsInChunk } from './memory.ts';

/** The episodes of some seeds, as one batch on one engine. Their slots are drawn and staged a chunk at a time. */
export class Episodes {
  private readonly held = new Map<number, StagedSlot>();

  constructor(
    readonly site: CalibratedSite,
    readonly seeds: readonly number[],
    readonly engine: Engine,
    private readonly chunk = slotsInChunk(site.sizes, seeds.length, kindOf(engine.name)),
  ) {}

  static async open(
    site: CalibratedSite,
    seeds: readonly number[],
    choice: EngineChoice,
  ): Promise<Episodes> {
    return new Episodes(site, seeds, await openEngine(site, seeds.length, choice));
  }

  /** From 0 to the site's `slots`. The last is only there to be observed. */
  async slot(index: number): Promise<StagedSlot> {
    const known = this.held.get(index);
    if (known) return known;
    const { site, seeds, engine } = this;
    const end = Math.min(index + this.chunk, site.parameters.slots + 1);
    for (let next = index + 1; next < end; next++)
      if (!this.held.has(next)) this.held.set(next, await engine.draw(seeds, next));
    const staged = await engine.draw(seeds, index);
    this.held.set(index, staged);
    return staged;
  }

  /** Frees the slots before one. */
  async release(before: number): Promise<void> {
    for (const [index, staged] of this.held)
      if (index < before && this.held.delete(index)) await staged.dispose();
  }

  async close(): Promise<void> {
    await this.release(Infinity);
    await this.engine.dispose();
  }
}
