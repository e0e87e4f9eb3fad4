import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { EpisodeSettings } from '../../../schemas/signals.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { withScratch } from '../../base/scratch.ts';
import { cutDistricts, type District } from '../../sumo/making/districts/cut.ts';
import { parseXml, type XmlElement } from '../../sumo/scenario/xml.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import type { Policy } from '../control/policy.ts';
import { RULES } from '../control/rule-sets.ts';
import { toMs } from '../control/rules.ts';
import { exploring } from './labelling.ts';
import { runSettingsOf } from './replay.ts';
import { Run, sensingFor } from './run.ts';
import { staticProgram } from './sumo-control.ts';
import { type World, worldWithPlans } from './world.ts';

export interface DistrictWorld extends Pick<District, 'name' | 'approaches'> {
  readonly world: World;
}

/** Runs an episode of the whole city until `end`, without labels, and gives SUMO's route output. */
async function recordRoutes(
  city: World,
  settings: EpisodeSettings,
  policy: Policy,
  end: number,
  onProgress: OnProgress,
): Promise<XmlElement> {
  policy.checkFit?.(city.signals, city.scenario.name);
  const { seed, rules, exploration } = settings;
  const { begin } = city.window;
  const sensing = { ...sensingFor(policy), riders: city.hasRiders };
  return withScratch(async (folder) => {
    const routeFile = join(folder, 'routes.xml');
    await withSimulation(city, { ...runSettingsOf(city, settings), routeFile }, async (sumo) => {
      const run = Run.start(sumo, city.signals, seed, RULES[rules], sensing);
      await run.play(toMs(end), exploring(policy, exploration), () =>
        onProgress(Math.min(1, (run.reading.timeMs / 1000 - begin) / (end - begin))),
      );
      await sumo.finish();
    });
    return parseXml(await readFile(routeFile), ['vehicle', 'person']);
  });
}

/** Has `policy` drive the whole city through an episode, and cuts districts with the traffic of that run. */
export async function districtsOf(
  city: World,
  settings: EpisodeSettings,
  policy: Policy,
  onProgress: OnProgress,
): Promise<DistrictWorld[]> {
  const { begin } = city.window;
  // The last decisions need traffic in their futures too.
  const end = begin + settings.warmup + settings.duration + Math.max(...settings.horizons);
  const plans = new Map(city.signals.map(({ plan }) => [plan.id, plan]));
  const districts = cutDistricts(city.scenario, {
    routes: await recordRoutes(city, settings, policy, end, onProgress),
    span: { begin, end },
    hasRiders: city.hasRiders,
    programs: new Map([...plans].map(([id, plan]) => [id, staticProgram(plan)])),
  });

  const worlds: DistrictWorld[] = [];
  for (const { name, approaches, signals, scenario } of districts) {
    const districtPlans = signals.flatMap((id) => plans.get(id) ?? []);
    worlds.push({
      name,
      approaches,
      world: await worldWithPlans(city.toolchain, scenario, districtPlans),
    });
    onProgress(1);
  }
  return worlds;
}
