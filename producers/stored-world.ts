import type { EpisodeRow, EpisodeSettings } from '../schemas/signals.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import { type World, worldWithPlans } from '../src/signals/episode/world.ts';
import { VIEWS } from '../src/signals/control/prompt.ts';
import type { ScenarioFile } from '../src/sumo/scenario/scenario-file.ts';
import type { Toolchain } from '../src/sumo/simulator/toolchain.ts';
import { GENERATOR_VERSION, REPLAYABLE_GENERATORS } from './signal-jobs.ts';

/** Gives a file by its hash. `name` is for messages. */
export type FetchFile = (hash: string, name?: string) => Promise<Buffer>;

/** A scenario as a job or the table `episodes` describes it. */
type StoredScenario = Pick<EpisodeRow, 'scenario' | 'manifest' | 'signals'>;

/** Refuses to run an episode with programs that would give it other rows. `subject` starts a sentence. */
export function checkSameVersions(
  subject: string,
  settings: EpisodeSettings,
  { sumoVersion }: Toolchain,
): void {
  const { generator_version: stored } = settings;
  const generator = REPLAYABLE_GENERATORS.includes(stored) ? stored : GENERATOR_VERSION;
  for (const [what, then, now] of [
    ['SUMO', settings.sumo_version, sumoVersion],
    ["Greenfork's generator", stored, generator],
    ['the view', settings.view, VIEWS[settings.rules].name],
  ] as const) {
    if (then === now) continue;
    const hint =
      what === 'SUMO' ? `Set SUMO_HOME to SUMO ${then}` : 'Use that release of Greenfork';
    const message = `${subject} with ${what} ${then}, and this machine has ${now}, which would give other rows. ${hint}.`;
    throw new GreenforkError('setup', message);
  }
}

/** Puts stored scenarios together from their files. The latest stays loaded, for its next episode. */
export class StoredWorlds {
  private latest: { readonly key: string; readonly world: World } | undefined;

  async load(toolchain: Toolchain, stored: StoredScenario, fetch: FetchFile): Promise<World> {
    const { scenario: name, manifest, signals } = stored;
    const key = contentId([toolchain, name, manifest, signals]);
    if (this.latest?.key === key) return this.latest.world;
    const files: ScenarioFile[] = [];
    for (const { option, name: path, hash } of manifest.files)
      files.push({ option, path, bytes: await fetch(hash, path) });
    const scenario = { name, options: manifest.options, files };
    this.latest = { key, world: await worldWithPlans(toolchain, scenario, signals) };
    return this.latest.world;
  }
}
