import { at } from '../base/collections.ts';
import { linkDataFile } from './data-files.ts';
import { type Dataset, type DatasetVersion, tablesOf } from './dataset.ts';
import { type DataFile, without } from './delta-actions.ts';
import type { LogPosition } from './position.ts';

/** `wanted`, with 0 for each partition that only `present` has. */
function replacing(present: LogPosition | undefined, wanted: LogPosition): LogPosition {
  const zeros = [...(present?.seen.keys() ?? [])].map((partition) => [partition, 0] as const);
  return {
    // `wanted` may have the topic's former id, whose transactions would count for nothing.
    logId: (present ?? wanted).logId,
    offsets: new Map([...zeros, ...wanted.offsets]),
    seen: new Map([...zeros, ...wanted.seen]),
  };
}

/** Gives a dataset new versions that equal versions of another, without copying their files. */
export class Adoption {
  /** By their path in the source, the files that the last version took. */
  private taken = new Map<string, DataFile>();

  constructor(private readonly target: Dataset) {}

  /** `find` is asked again whenever another writer came first, so that its rows can be taken in. */
  async adopt(find: () => Promise<DatasetVersion>): Promise<DatasetVersion> {
    for (;;) {
      const base = await this.target.recorded();
      const source = await find();
      const taken = new Map<string, DataFile>();
      const added = new Map<string, DataFile[]>();
      const removed = new Map<string, DataFile[]>();
      for (const [index, { delta, snapshot }] of tablesOf(base).entries()) {
        const from = at(tablesOf(source), index);
        // Only a live file is used again. Vacuum may be about to delete any other.
        const live = new Set(snapshot.files.map(({ path }) => path));
        const files: DataFile[] = [];
        for (const file of from.snapshot.files) {
          const earlier = this.taken.get(file.path);
          const adopted =
            earlier && live.has(earlier.path)
              ? earlier
              : await linkDataFile(file, from.delta, delta);
          files.push(adopted);
          taken.set(file.path, adopted);
        }
        added.set(delta.table.name, without(files, snapshot.files));
        removed.set(delta.table.name, without(snapshot.files, files));
      }
      const position = source.position && replacing(base.position, source.position);
      const made = await this.target.commit(
        base,
        { operation: 'REBUILD', added, removed, position },
        () => false,
      );
      if (!made) continue;
      this.taken = taken;
      return made;
    }
  }
}
