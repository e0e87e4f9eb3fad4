import { range, sumBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { LEAST_GAP } from '../../../schemas/edge.ts';
import { siteWith } from '../../../testing/edge.ts';
import { collect } from '../../../testing/fixtures.ts';
import { pick, seededRandom } from '../../base/random.ts';
import { type CalibratedSite, emptyQueues, type Queues } from '../engine.ts';
import { Episodes } from '../episodes.ts';
import { play, type SlotResult } from '../playing.ts';
import { GREEDY, type Offloader } from '../policies.ts';
import { actionFor, FIRST_WIRED_OPTION } from '../sizes.ts';
import { weightsOf } from '../weights.ts';
import { Draft } from './draft.ts';
import { LOCAL_SEARCH } from './local-search.ts';
import { lookAhead } from './look-ahead.ts';

const played = async (site: CalibratedSite, policy: Offloader, seeds: number[]) =>
  collect(play(await Episodes.open(site, seeds, 'loops'), { policy }));

const rewardOf = (slots: SlotResult[]) => sumBy(slots, ({ outcome }) => outcome.reward[0]!);

const actionsOf = ({ sizes }: CalibratedSite, plan: ArrayLike<number>) => ({
  offloading: Float32Array.from(plan, (option) => actionFor(option, sizes)),
  allocation: new Float32Array(sizes.allocation).fill(1),
});

test.for([
  { vehicles: 14, edges: 3, roadMetres: 200, slots: 6 },
  { vehicles: 14, edges: 2, roadMetres: 900, slots: 6, site: 1, penaltyWeight: 3 },
  // So short a calibration leaves extremes at 0.
  { vehicles: 5, edges: 1, roadMetres: 50, slots: 2, typesPerClient: 1, site: 2 },
  { vehicles: 4, serverChance: 0, edges: 0, slots: 3 },
  { vehicles: 4, arrivalRate: [0, 0], slots: 2 },
])('after any moves, a draft has the reward and the queues of a step, with %j', async (given) => {
  const site = await siteWith(given);
  const episodes = await Episodes.open(site, [1], 'loops');
  const random = seededRandom('moves');
  for (let index = 0, before = emptyQueues(site.sizes, 1); index < given.slots; index++) {
    const staged = await episodes.slot(index);
    const situation = { site, weights: weightsOf(site), slot: staged.slot, before };
    const draft = new Draft(situation, new Int32Array(site.sizes.offloading));
    for (const task of range(2).flatMap(() => draft.tasks)) {
      draft.move(task, pick(task.client.routes, random));
      const { reward } = await staged.step(before, actionsOf(site, draft.plan()));
      expect(draft.reward()).toBeCloseTo(reward[0]!, 6);
    }
    const { reward, queues } = await staged.step(before, actionsOf(site, draft.plan()));
    expect(draft.reward()).toBeCloseTo(reward[0]!, 6);
    for (const name of ['radio', 'wire', 'computing', 'delay'] as const)
      expect([...draft.after()[name]]).toEqual([...queues[name]].map((q) => expect.closeTo(q, 5)));
    before = queues;
  }
});

/** Those for servers that the site lacks mean local. */
const optionsOf = ({ sizes }: CalibratedSite) =>
  range(sizes.options).filter((option) => option <= sizes.servers || option >= FIRST_WIRED_OPTION);

/** Steps through every plan that admits no fewer tasks than `greedy` in any slot, and gives the most reward. */
async function optimumOf(
  site: CalibratedSite,
  greedy: SlotResult[],
  before: Queues,
): Promise<number> {
  const [first, ...rest] = greedy;
  if (!first) return 0;
  const options = optionsOf(site);
  const plans = [...first.staged.slot.tasks.megabits].reduce<number[][]>(
    (all, megabits) => all.flatMap((plan) => (megabits ? options : [0]).map((o) => [...plan, o])),
    [[]],
  );
  let best = -Infinity;
  for (const plan of plans) {
    const { reward, admitted, queues } = await first.staged.step(before, actionsOf(site, plan));
    if (admitted[0]! >= first.outcome.admitted[0]!)
      best = Math.max(best, reward[0]! + (await optimumOf(site, rest, queues)));
  }
  return best;
}

const TINY = {
  vehicles: 3,
  edges: 1,
  slots: 3,
  typesPerClient: 2,
  roadMetres: 100,
  vehicleGhz: [2, 10],
};

const MOST_PLANS = 5000;

test('the look-ahead finds what enumeration does on all tiny sites but one, and never more', async () => {
  const found = [];
  for (const number of range(50)) {
    // A site is refused if all its vehicles are servers.
    const site = await siteWith({ ...TINY, site: number }).catch(() => undefined);
    if (!site) continue;
    const greedy = await played(site, GREEDY, [1]);
    const tasks = sumBy(greedy, ({ staged }) => staged.slot.tasks.megabits.filter(Boolean).length);
    if (optionsOf(site).length ** tasks > MOST_PLANS) continue;
    const optimum = await optimumOf(site, greedy, emptyQueues(site.sizes, 1));
    const shortfall = optimum - rewardOf(await played(site, lookAhead(), [1]));
    expect(shortfall).toBeGreaterThan(-1e-9);
    found.push({ hasGap: optimum > rewardOf(greedy) + LEAST_GAP, isMissed: shortfall > 1e-9 });
  }
  expect(found).toHaveLength(26);
  expect(found.filter(({ hasGap }) => hasGap)).toHaveLength(10);
  expect(found.filter(({ isMissed }) => isMissed).length).toBeLessThanOrEqual(1);
});

test.for([LOCAL_SEARCH, lookAhead(3)])(
  '$name beats greedy and admits as much in every slot, in any batch',
  async (policy) => {
    // The episode is longer than the look-ahead plans at once.
    const site = await siteWith({
      vehicles: 6,
      edges: 1,
      roadMetres: 600,
      slots: 52,
      typesPerClient: 5,
    });
    const greedy = await played(site, GREEDY, [1]);
    const alone = await played(site, policy, [1]);
    const batch = await played(site, policy, [2, 1]);
    expect(rewardOf(alone)).toBeGreaterThan(rewardOf(greedy));
    for (const { index, outcome } of alone) {
      expect(outcome.admitted[0]).toBeGreaterThanOrEqual(greedy[index]!.outcome.admitted[0]!);
      expect(batch[index]!.outcome.reward[1]).toBe(outcome.reward[0]);
    }
  },
);
