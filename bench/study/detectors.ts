// Runs a scenario's own programs in plain SUMO, with SUMO's detectors on every approach.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { group } from 'd3-array';
import { uniq } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import { runProgram } from '../../src/base/programs.ts';
import type { World } from '../../src/signals/episode/world.ts';
import type { Streets } from '../../src/signals/study/streets.ts';
import { type Connection, edgeOfLane } from '../../src/sumo/scenario/roads.ts';
import { stageScenario } from '../../src/sumo/scenario/stage.ts';
import { element, parseXml, type XmlElement, xmlFile } from '../../src/sumo/scenario/xml.ts';
import { sumoEnvironment } from '../../src/sumo/simulator/installation.ts';
import { type LightsRecord, readLights } from '../../src/sumo/simulator/lights-record.ts';

/** Metres from the stop line: the first detectors, if the road is so long, and the last. */
const ENTRY = 200;
const EXIT = 60;
const SHORTEST_ROAD = 80;

/** Vehicles that enter the network appear within this many metres of a lane's start. */
const ENTRY_ZONE = 15;

export interface Site {
  readonly signal: string;
  readonly road: string;
  readonly connections: readonly Connection[];
  /** In metres, of the road that has detectors: 0 where it is too short for any but stop-line loops. */
  readonly covered: number;
  /** From the advance loops to the stop line, at the speed limit. */
  readonly advanceSeconds: number;
}

type Attributes = XmlElement['attributes'];

export interface Readings {
  readonly lights: LightsRecord;
  /** Each by the detector's id. Stop-line loops go by the lane across the junction, and the rest by road. */
  readonly stopLine: ReadonlyMap<string | undefined, Attributes[]>;
  readonly advance: ReadonlyMap<string | undefined, Attributes[]>;
  readonly entryExit: ReadonlyMap<string | undefined, Attributes[]>;
  readonly laneArea: ReadonlyMap<string | undefined, Attributes[]>;
  readonly edges: ReadonlyMap<string | undefined, Attributes[]>;
}

/** In the order of `streets.approaches`. */
export function sitesOf({ approaches, network, roads, lengths }: Streets): Site[] {
  return approaches.map(({ signal, road }) => {
    const { id } = at(network.roads, road);
    const connections = (roads.bySignal.get(signal) ?? []).filter(
      ({ from, via }) => edgeOfLane(from) === id && via !== undefined,
    );
    const free = at(lengths, road) - ENTRY_ZONE;
    const speed = roads.lanes.get(connections[0]?.from ?? '')?.speed ?? NaN;
    const covered = free < SHORTEST_ROAD ? 0 : Math.min(free, ENTRY);
    return { signal, road: id, connections, covered, advanceSeconds: covered / speed };
  });
}

function detectorsAt({ roads }: Streets, { road, connections, covered }: Site): XmlElement[] {
  const loop = (id: string, lane: string, pos: number, file: string): XmlElement =>
    element('instantInductionLoop', { id, lane, pos, file, friendlyPos: 'true' });
  const atStopLine = connections.map(({ via = '' }) => loop(via, via, 0, 'stop-line.xml'));
  if (covered === 0) return atStopLine;

  const lanes = uniq(connections.map(({ from }) => from));
  const exits = uniq(connections.map(({ to }) => edgeOfLane(to)));
  const exitLanes = [...roads.lanes].filter(([, { edge }]) => exits.includes(edge));
  const across = roads.lanes.get(connections[0]?.via ?? '')?.length ?? 0;
  const entryExit = { id: road, file: 'entry-exit.xml', period: 1e6, openEntry: 'true' };
  return [
    ...atStopLine,
    ...lanes.map((lane) => loop(lane, lane, -covered, 'advance.xml')),
    ...lanes.map((lane) =>
      element('laneAreaDetector', {
        id: lane,
        lane,
        pos: 0,
        endPos: -0.1,
        period: 1,
        file: 'lane-area.xml',
      }),
    ),
    element('entryExitDetector', entryExit, [
      ...lanes.map((lane) => element('detEntry', { lane, pos: -covered })),
      ...exitLanes.map(([lane, { length }]) =>
        element('detExit', { lane, pos: Math.max(0, Math.min(EXIT - across, length - 1)) }),
      ),
    ]),
  ];
}

export async function readDetectors(
  world: World,
  streets: Streets,
  seed: number,
): Promise<Readings> {
  const stage = await stageScenario(world.scenario, { seed, lightsFile: 'switches.xml' });
  try {
    const detectors = [
      ...sitesOf(streets).flatMap((site) => detectorsAt(streets, site)),
      element('edgeData', { id: 'edges', file: 'edges.xml', withInternal: 'true' }),
    ];
    await writeFile(join(stage.folder, 'detectors.xml'), xmlFile('additional', detectors));
    const options = stage.sumoOptions.map((value, index, all) =>
      all[index - 1] === '--additional-files' ? `${value},detectors.xml` : value,
    );
    const { sumo } = world.toolchain;
    const ran = await runProgram(sumo, options, { cwd: stage.folder, env: sumoEnvironment(sumo) });
    if (!ran.ok) throw stage.refusal(ran.stderr);

    const read = async (file: string): Promise<XmlElement[]> => {
      const bytes = await readFile(join(stage.folder, file)).catch(() => Buffer.from('<none/>'));
      return parseXml(bytes, ({ attributes }) => (attributes.state ?? 'enter') === 'enter')
        .children;
    };
    const by = (key: (id: string) => string, records: XmlElement[]): Readings['edges'] =>
      group(
        records.map(({ attributes }) => attributes),
        ({ id = '' }) => key(id),
      );
    return {
      lights: await readLights(join(stage.folder, 'switches.xml')),
      stopLine: by(String, await read('stop-line.xml')),
      advance: by(edgeOfLane, await read('advance.xml')),
      laneArea: by(edgeOfLane, await read('lane-area.xml')),
      entryExit: by(String, await read('entry-exit.xml')),
      edges: by(String, at(await read('edges.xml'), 0).children),
    };
  } finally {
    stage.remove();
  }
}
