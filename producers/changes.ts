import { union } from 'es-toolkit';
import type { ScenarioManifest } from '../schemas/signals.ts';
import type { World } from '../src/signals/episode/world.ts';
import { WHOLE_SCENARIO } from '../src/signals/models/doubles.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { query } from '../src/store/query.ts';

const SHOWN_DIGITS = 12;

interface StoredScenario {
  readonly scenario: string;
  readonly scenario_hash: string;
  readonly sumo_version: string;
  /** A district's own says nothing of its city's files. */
  readonly manifest: ScenarioManifest | null;
}

/** By name, each file's hash and each option's value. */
function partsOf({ files, options }: ScenarioManifest): Map<string, string> {
  return new Map([
    ...files.map(({ name, hash }) => [name, hash.slice(0, SHOWN_DIGITS)] as const),
    ...options.map(({ name, value }) => [`the option ${name}`, value] as const),
  ]);
}

function changesBetween(old: ScenarioManifest, current: ScenarioManifest): string[] {
  const before = partsOf(old);
  const now = partsOf(current);
  return union([...before.keys()], [...now.keys()])
    .filter((name) => before.get(name) !== now.get(name))
    .map(
      (name) => `${name} was ${before.get(name) ?? 'absent'}, and is ${now.get(name) ?? 'absent'}`,
    );
}

/** Says where scenarios, or SUMO, are not those that a dataset's rows were made with. */
export async function changesSince(
  version: DatasetVersion,
  worlds: readonly World[],
): Promise<string[]> {
  if (version.version < 0) return [];
  const sql = `SELECT DISTINCT scenario, ${WHOLE_SCENARIO} AS scenario_hash,
    sumo_version, CASE WHEN city IS NULL THEN manifest END AS manifest FROM episodes ORDER BY ALL`;
  const known = (await query(version, sql)).rows as unknown as StoredScenario[];
  const notes = worlds.flatMap(({ scenario: { name }, hash, manifest }) => {
    const earlier = known.filter(({ scenario }) => scenario === name);
    if (earlier.some(({ scenario_hash }) => scenario_hash === hash)) return [];
    return earlier.slice(0, 1).map(({ manifest: old }) => {
      const changes = old ? `: ${changesBetween(old, manifest).join('; ')}` : '';
      return `${version.name} has rows of another ${name}, and will hold both${changes}.`;
    });
  });
  const current = worlds[0]?.toolchain.sumoVersion;
  const others = new Set(
    known.map(({ sumo_version }) => sumo_version).filter((v) => v !== current),
  );
  if (others.size > 0)
    notes.push(
      `${version.name} has rows from SUMO ${[...others].join(' and ')}, and this is SUMO ${String(current)}. Where releases simulate the traffic differently, it will hold the rows of both.`,
    );
  return notes;
}
