import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { launch, until } from '../../../testing/cli.ts';
import {
  builtNetwork,
  bundledFile,
  configuration,
  scenarioWith,
  temporaryFolder,
} from '../../../testing/fixtures.ts';
import { descendantsOf, processes, simulatorsOf } from '../../../testing/processes.ts';
import { expectEqualRuns, simulate, toolchain } from '../../../testing/simulations.ts';
import { BranchFailure, type Simulation, SimulationFailure, type Simulator } from './simulator.ts';
import { loadableState } from './state-file.ts';
import { BACKENDS } from './toolchain.ts';
import { readTrips } from './trips.ts';

const MAIN_ROAD = 'rrrGGGrrrrGGGr';
const ALL_RED = 'rrrrrrrrrrrrrr';

function advance(simulator: Simulator, seconds: number, lights?: string) {
  const settings = new Map(lights === undefined ? [] : [[0, lights]]);
  return simulator.advance({ untilMs: seconds * 1000, lights: settings, observe: [0] });
}

const withRoutes = (routes: string) => scenarioWith({ 'a.rou.xml': `<routes>${routes}</routes>` });

/** 26 vehicles from the west, by every kind of regular demand. One car waits for its driver. */
const MIXED_DEMAND = `
  <vType id="van" length="7"/><route id="r" edges="from_west to_east"/>
  <flow id="period" route="r" begin="0" end="100" period="10" departLane="best"/>
  <flow id="number" from="from_west" to="to_east" begin="0" end="90" number="9" departLane="best"/>
  <person id="walker" depart="5"><walk edges="to_north"/></person>
  <trip id="early" from="from_west" to="to_east" depart="12"/>
  <flow id="later" type="van" route="r" begin="50" end="100" period="10" departLane="best"/>
  <vehicle id="own" route="r" depart="triggered" departPos="20"/>
  <person id="rider" depart="60" departPos="20"><ride from="from_west" to="to_east" lines="own"/></person>`;

afterEach(() => {
  vi.unstubAllEnvs();
  expect(descendantsOf(process.pid)).toEqual([]);
});

describe.for(BACKENDS)('the %s back end', (backend) => {
  test('describes the scenario, and stops at the first step that is not too early', async () => {
    const folder = scenarioWith({
      'a.sumocfg': configuration('<begin value="100"/><step-length value="0.4"/>'),
    });
    const check = async (simulation: Simulation) => {
      expect(simulation.signals).toEqual([{ id: 'centre', program: '0' }]);
      expect(simulation.stepMs).toBe(400);
      expect(simulation.firstReading).toMatchObject({ timeMs: 100_000, timeLost: 0 });
      const reading = await advance(simulation, 121);
      expect(reading.timeMs).toBe(121_200);
      expect(await advance(simulation, 110)).toEqual(reading);
      expect((await simulation.branch((copy) => advance(copy, 123))).timeMs).toBe(123_200);
    };
    await simulate(backend, check, folder);
  });

  test('holds the lights, and observes the vehicles that wait at them', async () => {
    const folder = withRoutes(
      '<flow id="f" from="from_west" to="to_east" begin="0" end="30" number="3" departLane="0"/>',
    );
    const check = async (simulation: Simulation) => {
      await advance(simulation, 0, ALL_RED);
      const red = await advance(simulation, 150);
      expect(red.signals[0]).toMatchObject({ queue: 3, passed: 0 });
      const { vehicles } = red.approaches[0]!;
      expect(vehicles.map(({ halted }) => halted)).toEqual([true, true, true]);
      expect(vehicles[0]!.lane).toMatch(/^from_west_/);
      expect(vehicles[0]!.distance).toBeLessThan(2);
      expect(MAIN_ROAD[vehicles[0]!.link]).toBe('G');
      const later = await advance(simulation, 160);
      expect(later.signals[0]!.waiting - red.signals[0]!.waiting).toBe(30);
      expect(later.timeLost - red.timeLost).toBeCloseTo(30, 1);
      const green = await advance(simulation, 172, MAIN_ROAD);
      expect(green.signals[0]).toMatchObject({ queue: 0, passed: 3 });
      expect(Math.max(...green.approaches[0]!.exitOccupancy)).toBeGreaterThan(0);
    };
    await simulate(backend, check, folder);
  });

  test('advances that are asked for together give what they give one by one', async () => {
    const requests = [MAIN_ROAD, ALL_RED, MAIN_ROAD].map((state, nth) => ({
      untilMs: (nth + 1) * 30_000,
      lights: new Map([[0, state]]),
      observe: [0],
    }));
    await simulate(backend, async (simulation) => {
      const together = await simulation.branch((copy) => copy.advanceThrough(requests));
      expect(together.map(({ timeMs }) => timeMs)).toEqual([30_000, 60_000, 90_000]);
      await simulation.branch(async (copy) => {
        for (const [nth, request] of requests.entries())
          expect(await copy.advance(request)).toEqual(together[nth]);
      });
    });
  });

  test('branches change neither the main run, its outputs, nor each other', async () => {
    const play = async (isBranching: boolean) => {
      const tripFile = join(temporaryFolder(), 'trips.xml');
      const lightsFile = join(temporaryFolder(), 'lights.xml');
      const run = async (simulation: Simulation) => {
        await advance(simulation, 60, MAIN_ROAD);
        if (isBranching) {
          const branch = (lights?: string) => simulation.branch((c) => advance(c, 160, lights));
          const held = await branch();
          const red = await branch(ALL_RED);
          expect(red.signals[0]!.queue).toBeGreaterThan(held.signals[0]!.queue);
          expect(await branch(MAIN_ROAD)).toEqual(held);
        }
        const reading = await advance(simulation, 200);
        await simulation.finish();
        return reading;
      };
      const reading = await simulate(backend, run, 'junction', { tripFile, lightsFile });
      const lights = readFileSync(lightsFile, 'utf8').match(/<tlsState .*/g);
      return { reading, lights, ...(await readTrips(tripFile)) };
    };
    const plain = await play(false);
    expect(plain.trips.filter(({ arrived }) => arrived).length).toBeGreaterThan(20);
    expect(plain.lights).toEqual([expect.stringContaining(MAIN_ROAD)]);
    expect(await play(true)).toEqual(plain);
  });

  test('in a branch flows and persons go on, and no vehicle is doubled or lost', async () => {
    const check = async (simulation: Simulation) => {
      for (const seconds of [0, 30, 55, 75]) {
        const start = await advance(simulation, seconds, MAIN_ROAD);
        await simulation.branch(async (copy) => {
          expect(await advance(copy, seconds)).toEqual(start);
          expect((await advance(copy, 250)).signals[0]).toMatchObject({ passed: 26, queue: 0 });
        });
      }
      expect((await advance(simulation, 75)).expected).toBeGreaterThan(0);
      expect((await advance(simulation, 250)).signals[0]!.passed).toBe(26);
      expect((await advance(simulation, 600)).expected).toBe(0);
    };
    await simulate(backend, check, withRoutes(MIXED_DEMAND));
  });

  test('branches of vehicles that reroute are the same every time', async () => {
    const rerouting =
      '<device.rerouting.probability value="0.5"/><device.rerouting.period value="20"/>';
    const check = async (simulation: Simulation) => {
      for (const seconds of [100, 200, 300, 400]) {
        await advance(simulation, seconds);
        const branch = () => simulation.branch((copy) => advance(copy, seconds + 60));
        const first = await branch();
        expect(await branch()).toEqual(first);
      }
    };
    await simulate(backend, check, scenarioWith({ 'a.sumocfg': configuration(rerouting) }));
  });

  test('each future is another one, and the same every time', async () => {
    const futures = () =>
      simulate(backend, async (simulation) => {
        await advance(simulation, 60, MAIN_ROAD);
        const lost = [];
        for (const future of [undefined, 1, 2, 1, undefined]) {
          const reading = await simulation.branch(async (copy) => {
            if (future) await copy.reseed(future);
            return advance(copy, 100);
          });
          lost.push(reading.timeLost);
        }
        return lost;
      });
    const lost = await futures();
    expect(lost.map((value) => lost.indexOf(value))).toEqual([0, 1, 2, 1, 0]);
    expect(await futures()).toEqual(lost);
  });

  test('saves states that plain SUMO loads once repaired, and goes on unchanged', async () => {
    const poisson = '<flow id="p" from="from_east" to="to_west" end="600" period="exp(0.2)"/>';
    const folder = withRoutes(poisson + MIXED_DEMAND);
    const out = temporaryFolder('Köln 1');
    const plain = join(out, 'main.xml');
    const packed = join(out, 'branch.xml.gz');
    const play = (isSaving: boolean) => async (simulation: Simulation) => {
      await advance(simulation, 40, ALL_RED);
      if (isSaving) {
        await simulation.saveState(plain);
        await simulation.branch((copy) => advance(copy, 45).then(() => copy.saveState(packed)));
      }
      return advance(simulation, 80);
    };
    expect(await simulate(backend, play(true), folder)).toEqual(
      await simulate(backend, play(false), folder),
    );
    const texts = [readFileSync(plain), gunzipSync(readFileSync(packed))].map(String);
    expect(texts.map((text) => /<snapshot [^>]*time="(\d+)/.exec(text)?.[1])).toEqual(['40', '45']);
    for (const text of texts) {
      const state = join(out, 'repaired.xml');
      writeFileSync(state, loadableState(text));
      const trips = join(temporaryFolder(), 'trips.xml');
      execFileSync(toolchain.sumo, [
        '-n',
        join(folder, 'a.net.xml'),
        '--load-state',
        state,
        '--end',
        '300',
        '--tripinfo-output',
        trips,
        '--xml-validation',
        'never',
        '--no-warnings',
      ]);
      expect(readFileSync(trips, 'utf8')).toContain('<tripinfo id="early"');
    }
  });

  test("a fault that SUMO meets on the way is the scenario's", async () => {
    const folder = withRoutes('<trip id="lost" from="to_east" to="from_west" depart="20"/>');
    const check = async (simulation: Simulation) => {
      await expect(simulation.branch((copy) => advance(copy, 30))).rejects.toThrow(BranchFailure);
      const legs = [5_000, 30_000, 40_000].map((untilMs) => ({
        untilMs,
        lights: new Map(),
        observe: [],
      }));
      await expect(simulation.branch((copy) => copy.advanceThrough(legs))).rejects.toThrow(
        BranchFailure,
      );
      await expect(advance(simulation, 30)).rejects.toThrow(/SUMO cannot run[^]*'lost'/);
    };
    await simulate(backend, check, folder);
    await expect(
      simulate(backend, check, withRoutes('<trip id="t" from="nowhere" depart="0"/>')),
    ).rejects.toThrow(/SUMO cannot run[^]*'nowhere'/);
  });

  describe.for(['SIGKILL', 'SIGSTOP'] as const)('after %s', (signal) => {
    const limitStalls = () => signal === 'SIGSTOP' && vi.stubEnv('GREENFORK_STALL_SECONDS', '1.5');

    test('a branch fails, and the next one works', async () => {
      limitStalls();
      await simulate(backend, async (simulation) => {
        await advance(simulation, 30, MAIN_ROAD);
        const [main] = simulatorsOf(process.pid);
        const clean = await simulation.branch((copy) => advance(copy, 50));
        const hit = simulation.branch(async (copy) => {
          await advance(copy, 40);
          const branches = simulatorsOf(process.pid).filter((pid) => pid !== main);
          expect(branches).toHaveLength(1);
          process.kill(branches[0]!, signal);
          return advance(copy, 50);
        });
        await expect(hit).rejects.toThrow(BranchFailure);
        expect(await simulation.branch((copy) => advance(copy, 50))).toEqual(clean);
        expect((await advance(simulation, 50)).timeMs).toBe(50_000);
      });
    });

    test('the main run fails', async () => {
      limitStalls();
      await simulate(backend, async (simulation) => {
        process.kill(simulatorsOf(process.pid)[0]!, signal);
        await expect(advance(simulation, 10)).rejects.toThrow(SimulationFailure);
      });
    });
  });

  test('can be disposed of in the middle of a branch, and twice', async () => {
    await simulate(backend, async (simulation) => {
      const cut = simulation.branch(async (copy) => {
        await advance(copy, 5);
        await simulation.dispose();
        return advance(copy, 10);
      });
      await expect(cut).rejects.toThrow(/failed|ended/);
    });
    await until(() => descendantsOf(process.pid).length === 0, 'every process has ended');
  });

  test('leaves no process when its driver is killed, not even a hung one', async () => {
    const store = temporaryFolder();
    const driver = launch([
      'generate',
      'junction',
      '--dataset',
      'd',
      '--store',
      store,
      '--backend',
      backend,
      '--workers',
      '1',
      '--warmup',
      '0',
    ]);
    let simulators: number[] = [];
    await until(() => (simulators = simulatorsOf(driver.pid)).length === 2, 'a branch runs');
    const family = descendantsOf(driver.pid).map(({ pid }) => pid);
    process.kill(simulators[0]!, 'SIGSTOP');
    process.kill(driver.pid, 'SIGKILL');
    await driver.done;
    await until(() => !processes().some(({ pid }) => family.includes(pid)), 'all have ended');
  });
});

test('forks, and forks of forks, read on in a long route file without moving their parents on', async () => {
  // SUMO reads a file in blocks, so each trip is made longer than a block of its own.
  const trips = range(20).map(
    (nth) =>
      `<trip id="${nth}" from="from_west" to="to_east" depart="${nth * 50}"/><!--${' '.repeat(200_000)}-->`,
  );
  const passedBy = async (simulator: Simulator, seconds: number) =>
    (await advance(simulator, seconds, MAIN_ROAD)).signals[0]!.passed;
  const check = async (simulation: Simulation) => {
    await advance(simulation, 10);
    await simulation.branch(async (copy) => {
      expect(await passedBy(copy, 300)).toBe(6);
      expect(await copy.branch((inner) => passedBy(inner, 1000))).toBe(20);
      expect(await passedBy(copy, 1000)).toBe(20);
    });
    expect(await passedBy(simulation, 1000)).toBe(20);
  };
  await simulate('fork', check, withRoutes(trips.join('')));
});

describe('without branches, both back ends give the same readings and trips to the last bit', () => {
  test('on the corridor', async () => void (await expectEqualRuns('corridor', 300)));

  test('where two signals are so close that each sees the other', async () => {
    const places = { w: [-200, 0], a: [0, 0], b: [90, 0], e: [300, 0], n: [0, 200], s: [90, -200] };
    const nodes = Object.entries(places).map(
      ([id, [x, y]]) =>
        `<node id="${id}" x="${x}" y="${y}" ${'ab'.includes(id) ? 'type="traffic_light"' : ''}/>`,
    );
    const edges = ['wa', 'ab', 'be', 'na', 'sb'].flatMap((ends) =>
      [[...ends], [...ends].reverse()].map(
        ([from, to]) => `<edge id="${from}${to}" from="${from}" to="${to}"/>`,
      ),
    );
    const flows = ['wa be', 'eb aw', 'wa an', 'eb bs'].map((ends, id) => {
      const [from, to] = ends.split(' ');
      return `<flow id="${id}" from="${from}" to="${to}" end="300" probability="0.1"/>`;
    });
    const folder = scenarioWith({
      'a.net.xml': builtNetwork(nodes.join(''), edges.join('')),
      'a.rou.xml': `<routes>${flows.join('')}</routes>`,
    });
    const seen = (await expectEqualRuns(folder, 300)).flatMap(({ approaches }) => approaches);
    expect(seen.some(({ upstream }) => upstream.some(({ isHeld }) => isHeld))).toBe(true);
    expect(seen.some(({ vehicles }) => vehicles.some(({ onward }) => onward?.vehicles))).toBe(true);
    expect(seen.some(({ insideHalted }) => insideHalted.some(Boolean))).toBe(true);
  });

  test('with short steps, parking, a full entrance, and ids that are long or not ASCII', async () => {
    // UTF-16 would sort the second and the third the other way round.
    const flows = ['x'.repeat(300), 'ﬁ', '🚗', 'Käfer'].map(
      (id) => `<flow id="${id}" from="from_west" to="to_east" end="200" probability="0.2"/>`,
    );
    const parker = `<trip id="parker" from="from_north" to="to_south" depart="1"><stop lane="from_north_0" endPos="150" duration="30" parking="true"/></trip>`;
    const folder = scenarioWith({
      'a.sumocfg': configuration('<step-length value="0.3"/>'),
      'a.net.xml': bundledFile('junction.net.xml').replaceAll('centre', 'Ampel_Süd'),
      'a.rou.xml': `<routes>${flows.join('')}${parker}</routes>`,
    });
    await expectEqualRuns(folder, 150);
  });

  test('with collisions that teleport', async () => {
    const folder = scenarioWith({
      'a.sumocfg': configuration('<collision.mingap-factor value="1.5"/>'),
    });
    expect((await expectEqualRuns(folder, 200)).at(-1)!.teleports).toBeGreaterThan(0);
  });
});
