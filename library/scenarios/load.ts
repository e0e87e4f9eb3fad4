import { readFile, stat } from 'node:fs/promises';
import { refuse } from '../../src/base/errors.ts';
import { unlessMissing } from '../../src/base/files.ts';
import {
  checkDemand,
  loadWorlds,
  type ScenarioOptions,
  type World,
} from '../../src/signals/episode/world.ts';
import { loopSitesIn } from '../../src/sumo/scenario/approach-roads.ts';
import { parseScenarioFile } from '../../src/sumo/scenario/scenario-file.ts';
import {
  APPROXIMATE_LABELS,
  type Backend,
  prepareToolchain,
} from '../../src/sumo/simulator/toolchain.ts';
import type { Reporter } from '../reporter.ts';

interface LoadOptions extends ScenarioOptions {
  readonly backend?: Backend | undefined;
  readonly loops?: string | undefined;
}

/** The loops that `--loops` stands for. */
export async function loopSitesOf(
  loops: string | undefined,
): Promise<ScenarioOptions['loopSites']> {
  if (loops === undefined || loops === 'own') return loops;
  if (!(await unlessMissing(stat(loops)))?.isFile())
    refuse(`--loops names ${loops}, and there is no such file. Give an additional file, or own.`);
  const bytes = await readFile(loops);
  return loopSitesIn(parseScenarioFile({ option: 'additional-files', path: loops, bytes }));
}

/** Finds SUMO, and has it check the scenarios that some paths or bundled names stand for. */
export async function loadScenarios(
  scenarios: readonly string[],
  options: LoadOptions,
  report: Reporter,
): Promise<World[]> {
  const isResco = options.protocol === 'resco';
  const ownRules = [options.interval, options.yellow, options.maxRed];
  if (isResco && (options.rules !== 'free' || ownRules.some((value) => value !== undefined)))
    refuse('--protocol resco needs --rules free, and takes no --interval, --yellow or --max-red.');
  const unguarded = isResco || options.unguarded;
  const toolchain = await prepareToolchain(report, options.backend);
  const loopSites = await loopSitesOf(options.loops);
  const worlds = await loadWorlds(toolchain, scenarios, { ...options, loopSites, unguarded });
  for (const { scenario, warnings } of worlds) report.warn(scenario.name, warnings);
  for (const { scenario, signals } of loopSites ? worlds : []) {
    const blind = signals.filter(({ plan }) => !plan.loops?.length).map(({ plan }) => plan.id);
    const message = `--loops gives no loop to ${blind.join(', ')}, so a model with --view detectors sees no traffic there. --signals can leave a signal to SUMO.`;
    if (blind.length > 0) report.warn(scenario.name, [{ kind: 'no loops', message }]);
  }
  report.signal.throwIfAborted();
  return worlds;
}

/** As `loadScenarios`, for episodes whose labels depend on the back end. */
export async function loadScenariosToLabel(
  scenarios: readonly string[],
  options: LoadOptions,
  report: Reporter,
): Promise<World[]> {
  const worlds = await loadScenarios(scenarios, options, report);
  for (const world of worlds) await checkDemand(world);
  if (options.backend === 'traci')
    report.notify(`${APPROXIMATE_LABELS} --backend fork gives exact ones.`);
  return worlds;
}
