import { getHeapStatistics } from 'node:v8';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { contentId } from '../base/hash.ts';
import type { OnProgress } from '../base/process-pool.ts';
import { hostMemory } from '../base/programs.ts';
import { surveyAll } from '../signals/episode/survey.ts';
import { locateAll, onlyScenario } from '../sumo/scenario/locate.ts';
import { manifestOf, scenarioHash } from '../sumo/scenario/scenario.ts';
import { prepareToolchain } from '../sumo/simulator/toolchain.ts';
import { traceVehicles } from '../sumo/simulator/traces.ts';
import { calibrate } from './calibration.ts';
import type { CalibratedSite } from './engine.ts';
import { batchBytes, checkFit, siteBytes } from './memory.ts';
import { type Mobility, replay, road } from './mobility.ts';
import { DEFAULT_WARMUP, type Parameters } from './parameters.ts';
import { type Site, siteOf } from './site.ts';

/** Without a scenario, the vehicles drive on a synthetic road. */
export interface Traffic {
  readonly scenario?: string | undefined;
  /** Seconds from the scenario's begin to the first slot. */
  readonly warmup?: number | undefined;
  /** Multiplies its demand. */
  readonly scale?: number | undefined;
}

export interface Watcher {
  readonly notify?: (message: string) => void;
  readonly signal?: AbortSignal;
  readonly onProgress?: OnProgress;
  /** May refuse the site, before the long calibration. */
  readonly check?: (site: Site) => Promise<void>;
}

async function mobilityOf(
  parameters: Parameters,
  { scenario: name, warmup, scale }: Traffic,
  { notify = () => undefined, signal }: Watcher,
): Promise<Mobility> {
  if (name === undefined) {
    if (warmup === undefined && scale === undefined) return road(parameters);
    const message =
      'warmup and scale are for the traffic of a SUMO scenario. Name one, or leave them out.';
    throw new GreenforkError('bad-option', message);
  }
  const path = onlyScenario(name, await locateAll([name]));
  const toolchain = await prepareToolchain({ notify, signal });
  const { scenario, window } = at(await surveyAll(toolchain, [path], { scale }), 0);
  const origin = { mobility: scenario.name, warmup: warmup ?? DEFAULT_WARMUP, scale: scale ?? 1 };
  const begin = window.begin + origin.warmup;
  const span = { begin, end: begin + parameters.slots };
  if (span.end > window.end) {
    const message = `${scenario.name} lasts ${window.end - window.begin} s, and the warmup and the slots take ${span.end - window.begin} s. Lower either.`;
    throw new GreenforkError('bad-option', message);
  }
  const identity = contentId([scenarioHash(manifestOf(scenario)), toolchain.sumoVersion, span]);
  const traces = await traceVehicles(toolchain.sumo, scenario, span, parameters.site);
  return replay({ origin, identity }, traces, parameters);
}

export async function openSite(
  parameters: Parameters,
  traffic: Traffic = {},
  watcher: Watcher = {},
): Promise<CalibratedSite> {
  const { vehicles, edges, slots } = parameters;
  const what = `A site with ${vehicles} vehicles, ${edges} edges and ${slots} slots`;
  // Much of a site is small objects, for which the heap's limit counts.
  const room = Math.min(hostMemory(), getHeapStatistics().heap_size_limit);
  checkFit(what, siteBytes(parameters), room, 'Lower one of them.');
  const site = siteOf(parameters, await mobilityOf(parameters, traffic, watcher));
  checkFit(what, batchBytes(site.sizes, 1, 'loops'), room, 'Lower one of them, or arrivalRate.');
  await watcher.check?.(site);
  return calibrate(site, watcher.onProgress);
}
