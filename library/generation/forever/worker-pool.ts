import { range } from 'es-toolkit';
import { hasCode } from '../../../src/base/errors.ts';
import type { Workspace } from '../../workspace.ts';
import { checkCuttable, noDistricts } from '../districts.ts';
import type { Executor } from './executors.ts';
import { Slot } from './slot.ts';
import type { EpisodeSupply, Task } from './supply.ts';

/** One seed may crash SUMO or leave the signals empty. So many in a row are the scenario's fault. */
const MAX_FAILURES_IN_A_ROW = 3;

export interface Stopping {
  /** Asked before each episode. Those under way go on to their end. */
  readonly isOver: () => boolean;
  /** Aborts once no further episode is wanted. */
  readonly closing: AbortSignal;
  /** Ends the episodes under way too. A failure of the pool aborts it, with that as its reason. */
  readonly halt: AbortController;
}

/** Workers that each take the next episode as soon as they are free. */
export class WorkerPool {
  /** By the name of a scenario. */
  private readonly failuresInARow = new Map<string, number>();

  constructor(
    private readonly workspace: Workspace,
    private readonly supply: EpisodeSupply,
    private readonly executor: Executor,
    private readonly size: number,
  ) {}

  /** No process is left when it resolves. */
  async work(stopping: Stopping): Promise<void> {
    const { halt } = stopping;
    await Promise.all(
      range(this.size).map(async () => {
        const slot = new Slot(this.workspace, this.size, halt.signal);
        await this.keepBusy(slot, stopping).catch((error: unknown) => halt.abort(error));
        await slot.end();
      }),
    );
  }

  private async keepBusy(slot: Slot, { isOver, closing }: Stopping): Promise<void> {
    for (;;) {
      await this.executor.room(closing);
      if (isOver()) return;
      const task = await this.supply.next();
      const { name } = task.episode.world.scenario;
      try {
        await this.run(task, slot);
        // A city's run may go well although none of its districts does.
        if (!task.episode.byDistricts) this.failuresInARow.delete(name);
      } catch (error) {
        const isOfEpisode = hasCode(error, 'simulation', 'no-traffic');
        const failures = (this.failuresInARow.get(name) ?? 0) + 1;
        if (!isOfEpisode || failures >= MAX_FAILURES_IN_A_ROW) throw error;
        this.failuresInARow.set(name, failures);
        this.workspace.report.notify(`Going on without one episode. ${error.message}`);
      }
    }
  }

  private async run(task: Task, slot: Slot): Promise<void> {
    const { episode, drivers } = task;
    if (!episode.byDistricts) return this.executor.take(task, slot);
    checkCuttable([drivers.policy, drivers.continuation]);
    const districts = await slot.cut(task);
    if (districts.length === 0) throw noDistricts(episode);
    await this.supply.addDistricts(districts, drivers);
  }
}
