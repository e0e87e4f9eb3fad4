import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../../../../testing/fixtures.ts';
import { mean } from '../../../base/collections.ts';
import { seededRandom } from '../../../base/random.ts';
import { parseXml, type XmlElement } from '../../scenario/xml.ts';
import { findTools } from '../tools.ts';
import { createRandom, type CreatedAtRandom, type Recipe } from './create.ts';
import { drawDesign } from './design.ts';
import { rngFrom } from './rng.ts';
import { drawFlows } from './flows.ts';

const create = (recipe: Partial<Recipe>) =>
  createRandom(join(temporaryFolder(), 'made'), { seed: 1, duration: 300, ...recipe });
const read = ({ path, name }: CreatedAtRandom, kind: string) =>
  readFileSync(join(path, `${name}.${kind}.xml`));
const named = ({ children }: XmlElement, wanted: string) =>
  children.filter(({ name }) => name === wanted);

/** For each signal its phases, and by link which others cross it and which it yields to. */
function signalsOf(scenario: CreatedAtRandom) {
  const net = parseXml(read(scenario, 'net'));
  const links = named(net, 'connection').map(({ attributes }) => attributes);
  return named(net, 'tlLogic').map((program) => {
    const { id } = program.attributes;
    const junction = named(net, 'junction').find(({ attributes }) => attributes.id === id)!;
    const inner = junction.attributes.intLanes!.split(' ');
    const own = links.filter(({ tl }) => tl === id).sort((a, b) => +a.linkIndex! - +b.linkIndex!);
    const requests = own.map(({ via, to }) => {
      const lane = via ?? `${to}_0`;
      // A turn that waits within the junction is listed by its second part.
      const rest = links.find(({ from, fromLane }) => `${from}_${fromLane}` === lane)?.via;
      return inner.indexOf(inner.includes(lane) ? lane : rest!);
    });
    const bit = (kind: string) => (a: number, b: number) =>
      named(junction, 'request')[requests[a]!]!.attributes[kind]!.at(-1 - requests[b]!) === '1';
    const phases = named(program, 'phase').map(({ attributes }) => attributes);
    return { id, own, phases, crosses: bit('foes'), yields: bit('response') };
  });
}

let batch: CreatedAtRandom[];
beforeAll(async () => {
  batch = await create({ count: Number(process.env.GREENFORK_NETWORKS ?? 24) });
});

test('by the foes that SUMO finds, no two protected greens cross, and permissive ones yield', () => {
  const faults: string[] = [];
  let conflicts = 0;
  for (const scenario of batch) {
    for (const { id, own, phases, crosses, yields } of signalsOf(scenario)) {
      for (const [index, { state = '' }] of phases.entries()) {
        const next = phases[(index + 1) % phases.length]!.state!;
        expect(state).toHaveLength(own.length);
        for (const a of range(own.length).filter((link) => /g/i.test(state[link]!))) {
          const place = `${scenario.name} ${id} ${state} link ${a}`;
          if (own[a]!.via && next[a] === 'r') faults.push(`${place} has no yellow`);
          for (const b of range(own.length).filter(
            (link) => state[link] === 'G' && crosses(a, link),
          )) {
            // Lanes of one approach that turn side by side are no conflict.
            if (own[a]!.from === own[b]!.from) continue;
            conflicts++;
            if (state[a] === 'G' || !yields(a, b)) faults.push(`${place} does not yield to ${b}`);
          }
        }
      }
      for (const link of range(own.length))
        expect(phases.some(({ state }) => /g/i.test(state![link]!))).toBe(true);
    }
  }
  expect(faults).toEqual([]);
  expect(conflicts).toBeGreaterThan(100);
});

test('a batch is varied', () => {
  const signals = batch.flatMap(signalsOf);
  const kinds = <T>(values: T[]) => [...new Set(values)].sort();
  const phases = signals.flatMap((signal) => signal.phases);
  const arms = signals.map(
    ({ own }) => kinds(own.filter(({ via }) => via).map(({ from }) => from)).length,
  );
  expect(kinds(batch.map(({ layout }) => layout))).toEqual(['corridor', 'grid', 'junction']);
  expect(kinds(arms)).toEqual([3, 4]);
  expect(kinds(phases.filter(({ state }) => state!.includes('y')).map((p) => p.duration))).toEqual([
    '3',
    '4',
    '5',
  ]);
  expect(phases.some(({ state }) => /^r+$/.test(state!))).toBe(true);
  expect(kinds(phases.map(({ maxDur }) => maxDur)).length).toBeGreaterThan(4);
  const all = (kind: string) => batch.map((scenario) => read(scenario, kind)).join();
  expect(all('net')).toMatch(/<lane id="\w+\.side-r\dc\d_\d"[^>]* length="\d\./);
  for (const part of ['function="crossing"', '.pocket_2"']) expect(all('net')).toContain(part);
  for (const part of ['<person', 'type="lorry"', 'type="bus"']) expect(all('rou')).toContain(part);
});

test('SUMO drives every route, and people finish crossing', async () => {
  const tools = await findTools();
  for (const scenario of batch.filter(({ signals }) => signals <= 4)) {
    const routes = read(scenario, 'rou');
    const trips = await tools({
      tool: 'sumo',
      inputs: { 'net-file': read(scenario, 'net'), 'route-files': routes },
      output: 'tripinfo-output',
      options: ['--end', '1500', '--time-to-teleport', '-1', '--no-step-log'],
    });
    const count = (text: unknown, tag: string) => String(text).split(`<${tag} `).length - 1;
    expect([count(trips, 'tripinfo'), count(trips, 'personinfo')], scenario.name).toEqual([
      scenario.vehicles,
      count(routes, 'person'),
    ]);
  }
});

test('with parking, vehicles start from a standstill, and some stand in an exit', async () => {
  const [scenario] = await create({ layout: 'junction', parking: true, seed: 2 });
  const tools = await findTools();
  const output = await tools({
    tool: 'sumo',
    inputs: { 'net-file': read(scenario!, 'net'), 'route-files': read(scenario!, 'rou') },
    output: 'tripinfo-output',
    options: ['--end', '1500', '--time-to-teleport', '-1', '--no-step-log'],
  });
  const trips = named(parseXml(Buffer.from(output)), 'tripinfo').map(
    ({ attributes }) => attributes,
  );
  expect(trips).toHaveLength(scenario!.vehicles);
  expect(trips.filter(({ departSpeed }) => +departSpeed! === 0).length).toBeGreaterThan(
    trips.length / 3,
  );
  expect(trips.filter(({ stopTime }) => +stopTime! >= 15).length).toBeGreaterThan(0);
});

test('a seed gives the same bytes, alone or in a batch', async () => {
  const [alone] = await create({ seed: 3 });
  for (const kind of ['net', 'rou']) {
    expect(read(alone!, kind).equals(read(batch[2]!, kind))).toBe(true);
    expect(read(alone!, kind).equals(read(batch[3]!, kind))).toBe(false);
  }
  expect(readdirSync(alone!.path)).toEqual(['made.net.xml', 'made.rou.xml', 'made.sumocfg']);
});

test('under uniform, every signal of every size sees the same traffic', async () => {
  const perSignal: number[] = [];
  for (const size of [
    { rows: 1, columns: 1 },
    { rows: 2, columns: 4 },
    { rows: 5, columns: 5 },
  ]) {
    const [scenario] = await create({ size, uniform: true, duration: 1800 });
    const passes = new Map<string, number>();
    for (const [, id] of String(read(scenario!, 'rou')).matchAll(/-(r\dc\d)\.pocket/g))
      passes.set(id!, (passes.get(id!) ?? 0) + 1);
    expect([passes.size, signalsOf(scenario!).length]).toEqual([
      scenario!.signals,
      size.rows * size.columns,
    ]);
    perSignal.push(...passes.values());
  }
  for (const passes of perSignal) expect(Math.abs(passes / mean(perSignal) - 1)).toBeLessThan(0.1);
});

test('the busiest signal is brought to the load that was asked for', () => {
  for (const seed of range(30)) {
    const rng = rngFrom(seededRandom(seed));
    const load = rng.between(0.1, 1.2);
    const { timings } = drawFlows(
      drawDesign({ rows: 1 + (seed % 2), columns: 1 + (seed % 3) }, rng),
      load,
      rng,
    );
    expect(Math.max(...timings.map((timing) => timing.load))).toBeCloseTo(load, 1);
  }
});
