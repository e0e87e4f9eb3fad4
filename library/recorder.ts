import { materialize } from '../consumers/materializer.ts';
import type { Feed } from '../consumers/projection.ts';
import { Upkeep } from '../consumers/upkeep.ts';
import type { Envelope } from '../schemas/envelope.ts';
import { appendEvents } from '../src/log/event-log.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import type { Workspace } from './workspace.ts';

/** How often a run's events become a version, for the dashboard to follow. */
const VERSION_INTERVAL_MS = 10_000;

/** Writes what a run measures into one of Greenfork's own datasets, such as `_training`. */
export class Recorder {
  private readonly feed: Feed;
  private readonly upkeep: Upkeep;
  private versionedAt = performance.now();

  constructor(
    private readonly workspace: Workspace,
    dataset: string,
  ) {
    this.feed = workspace.feed(dataset);
    this.upkeep = new Upkeep(this.feed);
  }

  /** Call it before the work that is to be recorded. */
  checkWritable(): Promise<void> {
    return this.workspace.checkWritable(this.feed.dataset);
  }

  /** The events are safe in the log once this resolves. */
  async record(events: readonly Envelope[]): Promise<void> {
    await appendEvents(this.feed.log, this.feed.dataset.name, events);
    if (performance.now() - this.versionedAt < VERSION_INTERVAL_MS) return;
    // The run goes on. Whatever fails here fails again in its last `flush`, and is told of there.
    await this.flush().catch(() => undefined);
  }

  /** The version that has all that was recorded. */
  async flush(): Promise<DatasetVersion> {
    try {
      const version = await materialize(this.feed);
      const { signal } = this.workspace.report;
      if (!signal.aborted) await this.upkeep.run(signal);
      return version;
    } finally {
      this.versionedAt = performance.now();
    }
  }
}
