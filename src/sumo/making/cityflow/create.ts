import { sumBy } from 'es-toolkit';
import { GreenforkError } from '../../../base/errors.ts';
import { sumoRefusal } from '../../scenario/scenario.ts';
import { type Created, createFolder, scenarioName, writeScenario } from '../folder.ts';
import { findTools } from '../tools.ts';
import { demandOf, endlessUntil, MIN_HEADWAY } from './demand.ts';
import { type Flow, readFlows } from './flows.ts';
import { ENDLESS } from './format.ts';
import { quoted, readJsonFile } from './json-file.ts';
import { buildNetwork } from './network.ts';
import { isSignal, readRoadnet, type Roadnet } from './roadnet.ts';

export interface CityFlowRecipe {
  /** The two files. */
  readonly roadnet: string;
  readonly flow: string;
  /** In seconds, of flows that have no end. */
  readonly duration?: number | undefined;
}

export interface CreatedFromCityFlow extends Created {
  readonly roads: number;
  /** Where the scenario had to depart from the files, in words. */
  readonly notes: readonly string[];
}

function* networkNotes({ intersections, roads }: Roadnet): Generator<string> {
  const renamed = [...intersections.values(), ...roads.values()].filter(
    ({ id, name }) => id !== name,
  );
  const [first] = renamed;
  if (first)
    yield `Ids with characters that SUMO refuses were changed, such as ${quoted(first.name)} to ${quoted(first.id)} (${renamed.length} in all).`;
  const weaving = sumBy([...intersections.values()], ({ weavingLinks }) => weavingLinks);
  if (weaving > 0)
    yield `Lane links that cross or merge with another of the same turn were left out, so that its lanes run side by side (${weaving} in all).`;
}

function* flowNotes(flows: readonly Flow[], duration: number, isGiven: boolean): Generator<string> {
  if (flows.some(({ endTime }) => endTime === ENDLESS))
    yield `Flows without an end stop at ${duration} s, which --duration sets.`;
  else if (isGiven) yield 'Every flow has an end of its own, so --duration changed nothing.';
  const short = flows.filter(({ roads }) => roads.length === 1);
  if (short.length > 0)
    yield `Flows on a single road are kept, although CityFlow leaves them out (${short.length} in all).`;
  if (flows.some(({ vehicle }) => vehicle.headwayTime < MIN_HEADWAY))
    yield `A headwayTime under ${MIN_HEADWAY} s was raised to that, since SUMO's drivers would collide.`;
}

/** Makes a scenario from CityFlow's two files, in the new folder `out`. */
export async function createFromCityFlow(
  out: string,
  recipe: CityFlowRecipe,
  report: (share: number, note: string) => void,
): Promise<CreatedFromCityFlow> {
  const tools = await findTools();
  const part = (from: number, to: number, note: string) => (share: number) =>
    report(from + share * (to - from), note);
  return createFolder(out, async (draft) => {
    const roadnet = await readJsonFile(recipe.roadnet, readRoadnet, part(0, 0.2, 'reading roads'));
    const signals = [...roadnet.intersections.values()].filter(isSignal).length;
    if (signals === 0) {
      const message = `${recipe.roadnet} has no signal: each intersection is virtual, or opens all its road links in every phase. Give one some lightphases.`;
      throw new GreenforkError('no-signals', message);
    }
    const flows = await readJsonFile(
      recipe.flow,
      (json) => readFlows(json, roadnet, part(0.4, 0.5, 'finding routes')),
      part(0.2, 0.4, 'reading flows'),
    );
    const duration = recipe.duration ?? endlessUntil(flows);
    const { routes, vehicles } = demandOf(flows, duration);

    const watch = (): void => report(0.5, 'building the network');
    watch();
    const network = await buildNetwork(tools, roadnet, {
      watch,
      refusal: (printed) => sumoRefusal(recipe.roadnet, printed, 'Correct the road network.'),
    });
    report(1, '');
    const name = scenarioName(out);
    // Without an end, a run lasts until the last vehicle has arrived.
    await writeScenario(draft, name, { network, routes, window: { begin: 0 } });
    const notes = [
      ...networkNotes(roadnet),
      ...flowNotes(flows, duration, recipe.duration !== undefined),
    ];
    return { name, path: out, signals, vehicles, roads: roadnet.roads.size, notes };
  });
}
