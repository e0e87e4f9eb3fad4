import type { EpisodeRow, EpisodeSettings } from '../schemas/signals.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import { VIEWS } from '../src/signals/control/prompt.ts';
import { type World, worldWithPlans } from '../src/signals/episode/world.ts';
import type { ScenarioFile } from '../src/sumo/scenario/scenario-file.ts';
import { findSumo } from '../src/sumo/simulator/installation.ts';
import { type Caller, obtainVersion } from '../src/sumo/simulator/releases.ts';
import { type Toolchain, toolchainOf } from '../src/sumo/simulator/toolchain.ts';
import { GENERATOR_VERSION, REPLAYABLE_GENERATORS } from './signal-jobs.ts';

/** Gives a file by its hash. `name` is for messages. */
export type FetchFile = (hash: string, name?: string) => Promise<Buffer>;

/** A scenario as a job or the table `episodes` describes it. */
type StoredScenario = Pick<EpisodeRow, 'scenario' | 'manifest' | 'signals'>;

/** Refuses to run an episode with code that would give it other rows. */
function checkSameGenerator(subject: string, settings: EpisodeSettings): void {
  const { generator_version: stored } = settings;
  const generator = REPLAYABLE_GENERATORS.includes(stored) ? stored : GENERATOR_VERSION;
  for (const [what, then, now] of [
    ["Greenfork's generator", stored, generator],
    ['the view', settings.view, VIEWS[settings.rules].name],
  ] as const) {
    if (then === now) continue;
    const message = `${subject} with ${what} ${then}, and this machine has ${now}, which would give other rows. Use that release of Greenfork.`;
    throw new GreenforkError('setup', message);
  }
}

/** Gives each episode the release of SUMO that it names, and installs that if need be. */
export class EpisodeToolchains {
  private readonly byVersion = new Map<string, Toolchain>();

  constructor(private readonly caller: Caller) {}

  /** `subject` starts the sentence of a refusal. */
  async of(settings: EpisodeSettings, subject: string): Promise<Toolchain> {
    checkSameGenerator(subject, settings);
    const { sumo_version: version } = settings;
    const toolchain = this.byVersion.get(version) ?? (await this.prepare(version, subject));
    this.byVersion.set(version, toolchain);
    return toolchain;
  }

  private async prepare(version: string, subject: string): Promise<Toolchain> {
    try {
      return await toolchainOf(await obtainVersion(version, this.caller), this.caller.notify);
    } catch (error) {
      if (!(error instanceof GreenforkError)) throw error;
      // The text is from a store or a topic, and goes to a terminal.
      const shown = version.replace(/[^\w.+-]/g, '?').slice(0, 40);
      const here = (await findSumo())?.version ?? 'none';
      const message = `${subject} with SUMO ${shown}, and this machine has ${here}. Only the same release gives the same rows. ${error.message}\nIf you have SUMO ${shown}, set SUMO_HOME to it.`;
      throw new GreenforkError('setup', message);
    }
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
