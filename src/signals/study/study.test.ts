import { noop, range, sum, sumBy } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { agreement } from '../../../bench/study/agreement.ts';
import { study } from '../../../schemas/studies.ts';
import {
  builtNetwork,
  bundledFile,
  configuration,
  scenarioWith,
  worldOf,
} from '../../../testing/fixtures.ts';
import { crossingScenario } from '../../../testing/people.ts';
import { withBackend } from '../../sumo/simulator/toolchain.ts';
import { traceVehicles } from '../../sumo/simulator/traces.ts';
import { greedy } from '../control/greedy.ts';
import { DEFAULT_PEOPLE } from '../control/people.ts';
import { evaluate } from '../episode/evaluation.ts';
import type { World } from '../episode/world.ts';
import { assembleStudy } from './assemble.ts';
import { levelOf } from './levels.ts';
import { pieceAt, stateAt, unpackTracks, vehiclesAt } from './playback.ts';
import { PlaybackRecorder } from './playback-recorder.ts';
import { measureRun } from './run.ts';
import type { Traveller } from './travellers.ts';

async function studyOf(world: World) {
  const runs = [await measureRun(world, 'fixed', 101, noop, { withPlayback: true })];
  const conditions = { resample: false, teleport: null, people: DEFAULT_PEOPLE };
  const studied = [{ label: 'fixed', control: 'fixed' as const, runs }];
  return study.parse(await assembleStudy(world, studied, { ...conditions, rules: 'cycle' }));
}

test('a level of service includes its limit', () => {
  const delays = [0, 10, 10.1, 20, 35, 35.1, 55, 80, 80.1];
  expect(delays.map(levelOf).join('')).toBe('AABBCDDEF');
});

test("the measures agree with SUMO's detectors", async () => {
  const pairs = await agreement(await worldOf('junction', { end: 1200, scale: 1.2 }), 101);
  const allowed = {
    vehicles: () => 1,
    roadLost: (sumo: number) => 0.15 * sumo,
    delay: (sumo: number) => 0.06 * sumo,
    // A jam gets shorter from its front once the green begins, while its back still grows.
    queueMetres: (sumo: number) => 8 + 0.25 * sumo,
    queueVehicles: () => 2,
    onGreen: () => 8,
    failedGreens: () => 2,
  };
  for (const { measure, road, study, sumo } of pairs)
    expect(Math.abs(study - sumo), `${measure} on ${road}`).toBeLessThanOrEqual(
      allowed[measure](sumo),
    );
  const failed = pairs.filter(({ measure }) => measure === 'failedGreens');
  expect(failed).toHaveLength(4);
  expect(sumBy(failed, ({ sumo }) => sumo)).toBeGreaterThan(3);
});

describe('a signal whose queue reaches back over two junctions, and out of the network', () => {
  const network = builtNetwork(
    `<node id="w" x="-600" y="0"/><node id="m" x="-300" y="0"/><node id="k" x="-30" y="0"/>
     <node id="c" x="0" y="0" type="traffic_light"/><node id="e" x="200" y="0"/>
     <node id="n" x="0" y="200"/><node id="s" x="0" y="-200"/>`,
    ['wm', 'mk', 'kc', 'ce', 'nc', 'cs']
      .map((id) => {
        const name = /[ns]/.test(id) ? 'Side &lt;b&gt;' : 'Main';
        return `<edge id="${id}" from="${id[0]}" to="${id[1]}" speed="14" name="${name}"/>`;
      })
      .join(''),
    '--output.street-names',
  );
  const program = `<tlLogic id="c" type="static" programID="own">
    <phase duration="44" state="GGrr"/><phase duration="3" state="yyrr"/>
    <phase duration="10" state="rrGG"/><phase duration="3" state="rryy"/></tlLogic>`;
  const scenario = (demand: string) =>
    scenarioWith({
      'a.sumocfg': configuration('<end value="1200"/><additional-files value="a.add.xml"/>'),
      'a.net.xml': network,
      'a.add.xml': `<additional>${program}</additional>`,
      'a.rou.xml': `<routes>${demand}</routes>`,
    });

  test('is charged with the time of all who wait for it', async () => {
    const flow = '<flow id="f" from="wm" to="ce" end="1200" period="4" departSpeed="max"/>';
    const { signals, policies } = await studyOf(await worldOf(scenario(flow)));
    const { delay, vehicles, neverEntered } = policies[0]!.runs[0]!;
    const hours = (delay * vehicles) / 3600;
    expect(neverEntered).toBeGreaterThan(80);
    expect(signals).toMatchObject([{ id: 'c', name: 'Main / Side <b>', level: 'F' }]);
    expect(signals[0]!.lostHours).toSatisfy((lost: number) => 0.98 * hours < lost && lost <= hours);
    const { volume, delay: roadDelay } = policies[0]!.roads;
    const onRoads = sum(volume.map((perHour, road) => (perHour / 3) * roadDelay[road]!));
    expect(onRoads / 3600 / hours).toBeCloseTo(1, 2);

    const [main, side] = signals[0]!.approaches;
    expect(main).toMatchObject({ id: 'kc', from: 'W' });
    const { queueMetres, queueVehicles, greens, failedGreens } = main!.results[0]!;
    expect(queueMetres).toBeGreaterThan(570);
    expect(queueVehicles).toBeGreaterThan(600 / 7.5 + 0.8 * neverEntered);
    // The last green ends with the run, and the first meets a queue that it can clear.
    expect(greens).toBe(19);
    expect(failedGreens).toBeGreaterThanOrEqual(17);
    expect(side).toMatchObject({ from: 'N', results: [{ volume: 0, delay: null, level: null }] });
  });

  test('is not charged with a hold-up far before it', async () => {
    const demand = `<vehicle id="broken" depart="0"><route edges="wm mk kc ce"/>
        <stop lane="wm_0" endPos="100" duration="900"/></vehicle>
      <flow id="f" from="wm" to="ce" begin="1" end="100" period="25"/>`;
    const { signals, policies } = await studyOf(await worldOf(scenario(demand)));
    expect(policies[0]!.lostElsewhere).toBeGreaterThan((4 * 800) / 3600);
    expect(signals[0]!.lostHours).toBeLessThan((5 * 60) / 3600);
  });

  test('fails no green for a bus that stands at its stop', async () => {
    const demand = `<vType id="bus" vClass="bus"/><vehicle id="bus" type="bus" depart="0">
      <route edges="mk kc ce"/><stop lane="kc_0" endPos="15" duration="300"/></vehicle>`;
    const { signals } = await studyOf(await worldOf(scenario(demand)));
    const { failedGreens, delay } = signals[0]!.approaches[0]!.results[0]!;
    expect(failedGreens).toBe(0);
    expect(delay).toSatisfy((seconds: number) => seconds > 0 && seconds < 70);
  });
});

test.for(['fork', 'traci'] as const)('measuring changes no traffic, on %s', async (backend) => {
  // Who gets a device is drawn from one generator, so one more draw would slow other drivers.
  const devices = `<end value="200"/><step-length value="0.5"/><device.driverstate.probability value="0.5"/>
    <device.fcd.probability value="0.1"/><device.fcd.begin value="100"/>`;
  const loaded = await worldOf(scenarioWith({ 'a.sumocfg': configuration(devices) }));
  const world = { ...loaded, toolchain: withBackend(loaded.toolchain, backend) };
  const { delay, vehicles } = await evaluate(world, greedy, 7, noop, { resample: true });
  const run = await measureRun(world, greedy, 7, noop, { resample: true, withPlayback: false });
  expect(run.delay).toBe(delay);
  expect(sum([...run.roadLost]) / vehicles).toBeCloseTo(delay, 1);
  expect(sumBy(run.approaches, ({ lost }) => lost)).toBeGreaterThan(0.7 * delay * vehicles);
});

test('people are counted by mode', async () => {
  const { policies, signals } = await studyOf(await worldOf(crossingScenario()));
  const { personDelay, personHours, vehicles } = policies[0]!.runs[0]!;
  const people = 1.3 * (vehicles - 4) + 20 * 4 + 10;
  expect(personHours.all * 3600).toBeCloseTo(personDelay * people, 6);
  expect(Math.min(personHours.cars, personHours.buses, personHours.onFoot)).toBeGreaterThan(0.01);
  expect(signals[0]!.links.filter(({ lane }) => lane === null)).toHaveLength(1);
});

describe('a corridor', async () => {
  const world = await worldOf(
    scenarioWith({
      'a.net.xml': bundledFile('corridor.net.xml'),
      'a.rou.xml': bundledFile('corridor.rou.xml'),
    }),
  );
  const { corridors, network, policies } = await studyOf(world);

  test('has its signals in order, and no trajectory crosses a red', () => {
    expect(corridors).toHaveLength(1);
    const { signals, results } = corridors[0]!;
    expect(signals.map(({ id }) => id)).toEqual(['a', 'b', 'c']);
    expect(signals.map(({ distance }) => Math.round(distance / 20))).toEqual([0, 11, 24]);
    const { outbound, inbound } = results[0]!;
    for (const [sign, { stopLines, trajectories }] of [
      [1, outbound],
      [-1, inbound!],
    ] as const)
      for (const { distance, lights } of stopLines) {
        const line = distance + 4 * sign;
        const crossings = trajectories.flatMap(({ times, distances }) => {
          const after = distances.findIndex((metres) => sign * metres > sign * line);
          if (after < 1) return [];
          const share =
            (line - distances[after - 1]!) / (distances[after]! - distances[after - 1]!);
          return [times[after - 1]! + share * (times[after]! - times[after - 1]!)];
        });
        const reds = lights.filter(({ light }) => light === 'red');
        expect(crossings.length).toBeGreaterThan(15);
        expect(reds.length).toBeGreaterThan(2);
        expect(
          crossings.filter((time) =>
            reds.some(({ begin, end }) => begin + 1 < time && time < end - 1),
          ),
        ).toEqual([]);
      }
  });

  test('plays back where SUMO had its vehicles, and the lights of its timing sheets', async () => {
    const { playback, timingSheets } = policies[0]!;
    const span = { begin: 0, end: 400 };
    const traces = await traceVehicles(world.toolchain.sumo, world.scenario, span, 101);
    for (const time of [120, 121, 333]) {
      const piece = pieceAt(playback, time)!;
      const tracks = await unpackTracks(piece.data);
      const shown = vehiclesAt(tracks, network.lanes, time - piece.begin, playback.interval);
      const there = traces.filter(({ seconds }) => seconds.includes(time));
      expect(shown).toHaveLength(there.length);
      for (const { seconds, xs, ys } of there) {
        const frame = seconds.indexOf(time);
        const gaps = shown.map(({ x, y }) => Math.hypot(x - xs[frame]!, y - ys[frame]!));
        expect(Math.min(...gaps)).toBeLessThan(0.5);
      }
    }
    expect(timingSheets).toHaveLength(3);
    for (const { signal, cycle, offset, phases } of timingSheets) {
      const lights = playback.lights.find((one) => one.signal === signal)!;
      const states = phases.map(({ start }) => stateAt(lights, 2 * cycle + offset + start));
      expect(states).toEqual(phases.map(({ state }) => state));
    }
  });
});

test("a large city's playback is thinned, and its pieces join up", async () => {
  const traveller = { number: 3, isBus: true, trip: { duration: 5e6 } } as Traveller;
  const recorder = new PlaybackRecorder([traveller]);
  for (const time of range(100, 400)) {
    await recorder.startFrame(time);
    recorder.see(traveller, time < 200 ? 900 : 2, 10 * time);
  }
  const { interval, pieces } = await recorder.finish();
  expect(interval).toBe(3);
  expect(pieces).toMatchObject([
    { begin: 100, end: 280 },
    { begin: 280, end: 397 },
  ]);
  for (const { begin, end, data } of pieces) {
    const times = range(begin, end + 1, 3);
    const lanes = times.map((time) => (time < 200 ? 900 : 2));
    const positions = times.map((time) => 10 * time);
    expect(await unpackTracks(data)).toEqual([
      { vehicle: 3, isBus: true, firstFrame: 0, lanes, positions },
    ]);
  }
});
