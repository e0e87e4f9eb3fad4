import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { incidentsIn } from '../src/signals/episode/incidents.ts';
import type { PolicySituation } from '../src/signals/own/api.ts';
import type { LightsRecord } from '../src/sumo/simulator/lights-record.ts';
import * as traci from '../src/sumo/simulator/traci/commands.ts';
import { pretrainedWith } from '../testing/decisions.ts';
import {
  builtNetwork,
  bundledFile,
  configuration,
  junctionProgram,
  scenarioAdding,
  scenarioWith,
  temporaryFolder,
  worldOf,
} from '../testing/fixtures.ts';
import { crossingScenario } from '../testing/people.ts';
import { clientOf, freePort, startSumo } from '../testing/users-sumo.ts';
import { control, type ControlOptions, evaluate, type ProgressEvent } from './index.ts';
import { evaluate as runPolicy } from '../src/signals/episode/evaluation.ts';
import { RULES } from '../src/signals/control/rule-sets.ts';
import { Policies } from './policies.ts';
import { Reporter } from './reporter.ts';

type Rules = 'cycle' | 'free';

const SHORT = configuration('<end value="300"/>');
const junction = scenarioWith({ 'a.sumocfg': SHORT });
const corridor = scenarioWith({
  'a.sumocfg': SHORT,
  'a.net.xml': bundledFile('corridor.net.xml'),
  'a.rou.xml': bundledFile('corridor.rou.xml'),
});

/** What `evaluate` measures, without its worker processes. */
async function evaluated(folder: string, name: string, seed: number, rules: Rules = 'cycle') {
  const policy = await new Policies({}, new Reporter()).named(name, rules);
  const world = await worldOf(folder, { rules });
  const { delay, decisions } = await runPolicy(world, policy, seed, () => undefined, {
    rules: RULES[rules],
  });
  return { delay: expect.closeTo(delay, 8), decisions };
}

async function faultsIn(folder: string, lights: LightsRecord, rules: Rules) {
  const { signals } = await worldOf(folder, { rules });
  const yellow = rules === 'free' ? 3 : undefined;
  return incidentsIn({ lights, calls: [], standstills: [] }, signals, { yellow }).unsafe;
}

/** Takes a client's turns until a time, and leaves. `inTurn` is what it does in each. */
async function stepUntil(
  port: number,
  seconds: number,
  inTurn?: (client: Awaited<ReturnType<typeof clientOf>>) => Promise<unknown>,
) {
  const client = await clientOf(port);
  for (let step = 0; step < seconds; step++) {
    await inTurn?.(client);
    await client.send([traci.sharedStep]);
  }
  await client.leave();
}

/** Changes the lights at every decision, and out of order where it may. */
const restless = ({
  actions,
  observation: { rules, phase },
}: Pick<PolicySituation, 'actions' | 'observation'>) =>
  rules === 'cycle' ? 'switch' : actions.at(phase - 1);

describe('the delay is that of evaluate', () => {
  test.for<[string, Rules, string, () => string, string[]]>([
    ['pretrained', 'free', 'several signals', () => corridor, []],
    ['random', 'cycle', "SUMO's seed", () => junction, []],
    [
      'pretrained',
      'cycle',
      'pedestrians and riders',
      () => crossingScenario({ riders: true }),
      ['a.add.xml'],
    ],
  ])('for %s under %s rules, with %s', async ([policy, rules, , make, additional]) => {
    const folder = make();
    const { port, ended } = await startSumo(folder, { seed: 7, additional });
    const result = await control({ policy, port, rules });
    const expected = await evaluated(folder, policy, 7, rules);
    expect(result).toMatchObject({ ...expected, seed: 7, ending: 'finished', fallbacks: [] });
    expect(await ended()).toMatchObject({ status: 0, delay: expected.delay });
  });

  test('beside a client that subscribes to the same vehicles, and sees nothing of ours', async () => {
    const { port, ended } = await startSumo(corridor, { flags: '--num-clients 2' });
    const own = async () => {
      const client = await clientOf(port);
      await client.send([traci.watchEvents]);
      for (let step = 0; step < 300; step++) {
        const [present] = await client.send([traci.vehicleIds]);
        if (step === 50) await client.send([traci.watchVehicle(present[0]!)]);
        expect((await client.send([traci.step]))[0].vehicles.length).toBeLessThan(2);
      }
      await client.leave();
    };
    const [result] = await Promise.all([control({ policy: 'pretrained', port }), own()]);
    const expected = await evaluated(corridor, 'pretrained', 1);
    expect(result).toMatchObject({ ...expected, end: 300 });
    expect(await ended()).toMatchObject({ status: 0, delay: expected.delay });
  });

  test('for a model of loops, once SUMO has those that the refusal names', async () => {
    vi.stubEnv('GREENFORK_CACHE', temporaryFolder());
    const policy = pretrainedWith('cycle', 'detectors');
    const refusal = await control({ policy, port: (await startSumo(junction)).port })
      .catch(String)
      .finally(() => vi.unstubAllEnvs());
    const [, loops = ''] = /0 of the \d+ induction loops.*,(\S+\.add\.xml)/.exec(
      refusal as string,
    )!;
    const { port } = await startSumo(junction, { additional: [loops] });
    expect(await control({ policy, port })).toMatchObject(await evaluated(junction, policy, 1));
  });

  test('for a policy with a memory, in a scenario without an end, and from a copy of it', async () => {
    const routes =
      '<routes><flow id="f" from="from_north" to="to_south" end="200" period="9"/></routes>';
    const folder = scenarioWith({ 'a.sumocfg': configuration(''), 'a.rou.xml': routes });
    const policy = {
      initialMemory: 0,
      decide: (situation: PolicySituation<number>) =>
        situation.actions[Number(++situation.memory % 3 === 0)],
    };
    const { port } = await startSumo(folder);
    const result = await control({ policy, port, scenario: folder });
    const [run] = await evaluate({
      scenarios: folder,
      policy,
      seeds: [1],
      workers: 1,
      store: temporaryFolder(),
    });
    expect(result).toMatchObject({
      delay: expect.closeTo(run!.delay, 8),
      decisions: run!.decisions,
    });
  });
});

describe('a signal goes safely back to its own program', () => {
  const lapses = {
    throws: () => expect.fail('broken'),
    'gives no allowed action': () => 'phase-63' as const,
    'never answers': () => new Promise<never>(() => undefined),
  };

  test.for<[keyof typeof lapses, Rules, string, RegExp]>([
    ['throws', 'free', 'failed', /broken/],
    ['gives no allowed action', 'cycle', 'failed', /phase-63/],
  ])(
    'when the policy %s under %s rules, and the others stay',
    async ([lapse, rules, cause, message]) => {
      const { signals } = await worldOf(corridor);
      const [first = '', ...others] = signals.map(({ plan }) => plan.id);
      const policy = {
        initialMemory: 0,
        decide: (situation: PolicySituation<number>) =>
          situation.signal === first && situation.time > 100
            ? lapses[lapse]()
            : restless(situation),
      };
      const { port, ended } = await startSumo(corridor);
      const { fallbacks, end } = await control({ policy, port, rules });
      expect([fallbacks, end]).toEqual([
        [
          {
            signal: first,
            time: expect.any(Number),
            cause,
            message: expect.stringMatching(message),
          },
        ],
        300,
      ]);
      const { lights, lastPrograms } = await ended();
      expect(lastPrograms).toEqual({
        [first]: '0',
        ...Object.fromEntries(others.map((id) => [id, 'online'])),
      });
      expect(lights.get(first)!.at(-1)!.time).toBeGreaterThan(250);
      expect(await faultsIn(corridor, lights, rules)).toEqual([]);
    },
  );

  test('when the policy is late', async () => {
    const { port, ended } = await startSumo(junction);
    const result = await control({ policy: lapses['never answers'], port, timeout: 0.01 });
    expect(result.fallbacks).toMatchObject([{ signal: 'centre', time: 5, cause: 'late' }]);
    // It goes on with the rest of its first green, so the whole run is that of the program.
    const fixed = await runPolicy(await worldOf(junction), 'fixed', 1, () => undefined);
    expect((await ended()).delay).toBeCloseTo(fixed.delay, 8);
  });

  test('only after the waits that its program would make too long have been ended', async () => {
    const folder = scenarioWith({
      'a.sumocfg': SHORT,
      'a.rou.xml':
        '<routes><trip id="t" depart="0" from="from_north" to="to_east" departLane="best" departPos="-15"/></routes>',
    });
    const policy = ({ time }: PolicySituation) =>
      time < 90 ? ('phase-0' as const) : lapses.throws();
    const { port, ended } = await startSumo(folder);
    await control({ policy, port, rules: 'free' });
    const { lights, lastPrograms } = await ended();
    // The program would serve this turn, which is link 2, 42 s after the failure.
    const served = lights.get('centre')!.find(({ state }) => state[2] === 'G')!;
    expect([served.time, lastPrograms.centre]).toEqual([93, '0']);
    expect(await faultsIn(folder, lights, 'free')).toEqual([]);
  });

  const nema = () => {
    const arms = Object.entries({ w: [-200, 0], e: [200, 0], n: [0, 200], s: [0, -200] });
    const nodes = arms.map(([id, [x, y]]) => `<node id="${id}" x="${x}" y="${y}"/>`).join('');
    const edges = arms.map(
      ([id]) =>
        `<edge id="${id}c" from="${id}" to="c" numLanes="3"/><edge id="c${id}" from="c" to="${id}"/>`,
    );
    const flows = ['w e', 'n s', 'w n', 'n e'].map(
      (ends) =>
        `<flow id="${ends.replace(' ', '')}" from="${ends[0]}c" to="c${ends[2]}" end="300" period="15"/>`,
    );
    return scenarioWith({
      'a.sumocfg': SHORT,
      'a.net.xml': builtNetwork(
        `${nodes}<node id="c" x="0" y="0" type="traffic_light"/>`,
        edges.join(''),
        '--tls.default-type',
        'NEMA',
        '--no-turnarounds',
      ),
      'a.rou.xml': `<routes>${flows.join('')}</routes>`,
    });
  };
  const actuated = () =>
    scenarioAdding(
      junctionProgram(
        [
          'Grr 20 minDur="5" maxDur="40"',
          'yrr 3',
          'rGr 9',
          'ryr 3',
          'rrG 20 minDur="5" maxDur="40"',
          'rry 3',
        ],
        'type="actuated"',
      ),
    );

  test.for<[string, Rules, () => string, string[], string]>([
    ['a fixed', 'free', () => corridor, [], '0'],
    ['an actuated', 'free', actuated, ['a.add.xml'], 'odd'],
    ['a NEMA', 'cycle', nema, [], '0'],
    ["a crossing's", 'cycle', crossingScenario, ['a.add.xml'], 'own'],
  ])(
    'on a cancel in mid-change, to %s program, while another client goes on',
    async ([, rules, make, additional, own]) => {
      const folder = make();
      const { port, ended } = await startSumo(folder, { additional, flags: '--num-clients 2' });
      const cancel = new AbortController();
      let decidedAt = Infinity;
      const policy = (situation: PolicySituation) => {
        if (situation.time > 30) decidedAt = Math.min(decidedAt, situation.time);
        return restless(situation);
      };
      const onProgress = (event: ProgressEvent) => {
        if (event.type === 'progress' && event.detail === `at ${decidedAt + 1} s`) cancel.abort();
      };
      const [result] = await Promise.all([
        control({ policy, port, rules, onProgress, signal: cancel.signal }),
        stepUntil(port, 250),
      ]);
      expect(result).toMatchObject({ ending: 'stopped', fallbacks: [], delay: null });
      expect(result.end).toBeGreaterThan(decidedAt + 1);
      const { status, lights, lastPrograms } = await ended();
      expect([status, new Set(Object.values(lastPrograms))]).toEqual([0, new Set([own])]);
      for (const record of lights.values()) expect(record.at(-1)!.time).toBeGreaterThan(150);
      expect(await faultsIn(folder, lights, rules)).toEqual([]);
    },
  );

  test("at the scenario's end, if another client goes on", async () => {
    const { port, ended } = await startSumo(junction, { flags: '--num-clients 2 --end 61' });
    const [result] = await Promise.all([
      control({ policy: restless, port, rules: 'free' }),
      stepUntil(port, 150),
    ]);
    const { lights, lastPrograms } = await ended();
    expect([result.ending, result.end, lastPrograms.centre]).toEqual(['finished', 63, '0']);
    expect(await faultsIn(junction, lights, 'free')).toEqual([]);
  });
});

describe('it ends cleanly', () => {
  test('when the other client leaves', async () => {
    const { port, ended } = await startSumo(junction, { flags: '--num-clients 2' });
    const [result] = await Promise.all([control({ policy: 'greedy', port }), stepUntil(port, 40)]);
    expect([result.ending, result.end, (await ended()).status]).toEqual(['clients-left', 40, 0]);
  });

  test('when SUMO, which it had to wait for, is killed', async () => {
    const port = await freePort();
    const policy = async (situation: PolicySituation) => {
      (await sumo).kill();
      return restless(situation);
    };
    const result = control({ policy, port });
    const sumo = startSumo(junction, { port });
    expect(await result).toMatchObject({ ending: 'disconnected', delay: null });
  });
});

describe('it refuses', () => {
  const attempt = (options: Partial<ControlOptions> & { port: number }) =>
    control({ policy: 'greedy', ...options });

  test('a policy that branches, and a port on which nothing listens', async () => {
    const port = await freePort();
    await expect(attempt({ port, policy: 'rollout' })).rejects.toThrow(/cannot be branched/);
    await expect(attempt({ port, wait: 0.1 })).rejects.toThrow(/Nothing listened.*--remote-port/);
  });

  test('a server that is not SUMO', async () => {
    const server = createServer((socket) =>
      socket.resume().end('HTTP/1.1 400 Bad Request\r\n\r\n'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    await expect(attempt({ port: (server.address() as AddressInfo).port })).rejects.toThrow(
      /did not answer as SUMO should/,
    );
  });

  test("files with another program than SUMO's, before it sets a light", async () => {
    const scenario = scenarioWith();
    const network = join(scenario, 'a.net.xml');
    writeFileSync(
      network,
      readFileSync(network, 'utf8').replace('"rrrGGGrrrrGGGr"', '"GrrGGGrrrrGGGr"'),
    );
    const { port } = await startSumo(junction);
    await expect(attempt({ port, scenario })).rejects.toThrow(
      /another program at the signal centre/,
    );
  });

  test("files that lack SUMO's signals, and does not take those to be switched off", async () => {
    const { port } = await startSumo(junction);
    await expect(attempt({ port, scenario: corridor })).rejects.toThrow(
      /another program at the signal centre/,
    );
  });
});
