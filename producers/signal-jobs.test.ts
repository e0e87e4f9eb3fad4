import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { greedy } from '../src/signals/control/greedy.ts';
import { withEpisode } from '../src/signals/episode/replay.ts';
import { following } from '../src/signals/episode/run.ts';
import { snapshotOf } from '../src/signals/episode/snapshot.ts';
import { checkDemand } from '../src/signals/episode/world.ts';
import { sumoEnvironment } from '../src/sumo/simulator/installation.ts';
import { BACKENDS, withBackend } from '../src/sumo/simulator/toolchain.ts';
import { configuration, scenarioAdding, scenarioWith, worldOf } from '../testing/fixtures.ts';
import { type EpisodeJob, planEpisodes } from './signal-jobs.ts';

const WEST = 'from="from_west" to="to_east"';
const NORTH = 'from="from_north" to="to_south"';

const routesOf = (...elements: string[]) => ({
  'a.rou.xml': `<routes>${elements.join('')}</routes>`,
});
const tripsAt = (times: number[], rest = WEST, name = 't') =>
  times
    .map((time, index) => `<trip id="${name}${time}-${index}" depart="${time}" ${rest}/>`)
    .join('');
const ending = (end: string, ...routes: string[]) =>
  scenarioWith({
    ...routesOf(...routes),
    'a.sumocfg': configuration(end && `<end value="${end}"/>`),
  });

async function plan(
  folder: string,
  request: { episodes?: number; duration?: number; warmup?: number } = {},
) {
  const world = await worldOf(folder);
  return planEpisodes(world, {
    episodes: 1,
    seed: 0,
    policyId: 'greedy',
    exploration: 0,
    ...request,
  });
}

/** The vehicles that pass the signal in the recorded time. */
function passedIn({ world, settings }: EpisodeJob) {
  return withEpisode(world, settings, async (run) => {
    await run.play(settings.warmup * 1000, following(greedy));
    const before = run.reading.signals[0]!.passed;
    await run.play((settings.warmup + settings.duration) * 1000, following(greedy));
    return run.reading.signals[0]!.passed - before;
  });
}

test.for([
  ['all depart at once', '', tripsAt(Array(12).fill(0)), 0, 600],
  ['the traffic is soon over', '1e9', `<flow id="f" end="200" period="9" ${WEST}/>`, 20, 780],
  ['the traffic starts late', '', tripsAt(range(1000, 1200, 10)), 1019, 771],
  ['the traffic goes on', '500', `<flow id="f" period="9" ${WEST}/>`, 300, 200],
] as const)('an episode records traffic where %s', async ([, end, routes, warmup, duration]) => {
  const [episode] = await plan(ending(end, routes));
  expect(episode!.settings).toMatchObject({ warmup, duration });
  expect(await passedIn(episode!)).toBeGreaterThan(10);
});

test('no short episode falls between two peaks of trips', async () => {
  const peaks = ending('', tripsAt([...range(0, 100, 5), ...range(5000, 5100, 5)]));
  for (const episode of await plan(peaks, { episodes: 5, duration: 300 }))
    expect(await passedIn(episode)).toBeGreaterThan(0);
});

test('a window between two flows is refused, since flows do not move', async () => {
  const flows = [0, 5000].map(
    (begin) => `<flow id="f${begin}" begin="${begin}" end="${begin + 100}" period="5" ${WEST}/>`,
  );
  await expect(plan(ending('', ...flows), { warmup: 300, duration: 300 })).rejects.toThrow(
    /depart from 0 s to 100 s, from 5000 s to 5100 s/,
  );
});

describe('varied demand is sound', () => {
  const closure = `<rerouter id="r" edges="from_west"><interval begin="200" end="900"><closingReroute id="from_west" allow="authority"/></interval></rerouter>`;
  const steady = tripsAt(range(0, 500, 25), NORTH, 'n');
  const cases: Record<string, () => string> = {
    'where a road closes after its last trip': () =>
      scenarioAdding(
        closure,
        '',
        routesOf(tripsAt(range(0, 100, 10)), tripsAt(range(199, 450, 25), NORTH)),
      ),
    'where an id is used again': () =>
      scenarioWith(
        routesOf(
          `<trip id="x" depart="0" ${WEST}/>`,
          steady,
          `<trip id="x" depart="500" ${WEST}/>`,
        ),
      ),
    'where a type is in a later file': () =>
      scenarioWith({
        ...routesOf(steady, tripsAt(range(490, 500), `${WEST} type="t"`)),
        'b.rou.xml': '<routes><vType id="t"/></routes>',
        'a.sumocfg': configuration().replace('a.rou.xml', 'a.rou.xml,b.rou.xml'),
      }),
    'where what follows the end is bad': () =>
      scenarioWith(
        routesOf(
          steady,
          tripsAt([1000]),
          '<route id="r" edges="no"/>',
          tripsAt([1100], 'from="no" to="no"'),
        ),
      ),
    'where someone starts in a vehicle': () =>
      scenarioWith(
        routesOf(
          steady,
          `<trip id="x" depart="490" ${WEST}/><person id="p" depart="triggered"><ride ${WEST} lines="x"/></person>`,
        ),
      ),
  };
  test.for(Object.keys(cases))('%s', async (name) => {
    const episodes = await plan(cases[name]!(), { episodes: 3, warmup: 0 });
    await checkDemand(episodes[0]!.world);
    for (const episode of episodes) expect(await passedIn(episode)).toBeGreaterThan(15);
  });

  test('or a bad trip is named before any episode', async () => {
    const folder = scenarioWith(routesOf(steady, tripsAt([500, 510], 'from="no" to="no"')));
    await expect(checkDemand(await worldOf(folder))).rejects.toThrow(/edge 'no'/);
  });
});

test.for(BACKENDS)(
  'on %s, a branch and a snapshot have the trips that SUMO has yet to read',
  async (backend) => {
    const folder = ending(
      '1500',
      `<flow id="f" begin="0" number="4" probability="0.5" ${NORTH}/>`,
      tripsAt(range(0, 900, 20)),
    );
    const [{ world, settings }] = (await plan(folder)) as [EpisodeJob];
    const { sumo } = world.toolchain;
    await withEpisode(
      { ...world, toolchain: withBackend(world.toolchain, backend) },
      settings,
      async (run) => {
        const passedAtEnd = async (own: typeof run) => {
          await own.play(1_200_000, following(greedy));
          return own.reading.signals[0]!.passed;
        };
        await run.play(205_000, following(greedy));
        const { passed } = run.reading.signals[0]!;
        writeFileSync(join(folder, 'state.xml'), await snapshotOf(world, settings, run));
        const inBranch = await run.branch(passedAtEnd);
        expect(inBranch).toBeGreaterThan(40);
        expect(await passedAtEnd(run)).toBe(inBranch);

        const flags =
          '-n a.net.xml --load-state state.xml -b 205 --xml-validation never --vehroute-output out.xml';
        execFileSync(sumo, flags.split(' '), {
          cwd: folder,
          env: sumoEnvironment(sumo),
          stdio: 'pipe',
        });
        const arrived = readFileSync(join(folder, 'out.xml'), 'utf8').match(/<vehicle /g)!.length;
        // A few had passed the signal, and had not arrived.
        expect(arrived - (inBranch - passed)).toBeOneOf(range(5));
      },
    );
  },
);
