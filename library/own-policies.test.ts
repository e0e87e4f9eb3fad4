import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { packagePath } from '../src/base/paths.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { markingPolicy, policyWith } from '../testing/own-policies.ts';
import { descendantsOf } from '../testing/processes.ts';
import {
  evaluate,
  generate,
  openVersion,
  type PolicyObject,
  type ProgressEvent,
  relabelDataset,
  type Situation,
  snapshotRow,
  validateDataset,
  verify,
} from './index.ts';

const store = temporaryFolder();
const RUN = { scenarios: 'junction', seeds: [101], end: 120, workers: 1, store };
const EPISODE = {
  scenarios: 'junction',
  episodes: 1,
  warmup: 40,
  duration: 60,
  horizons: [30],
  workers: 1,
  store,
};

const query = async (dataset: string, sql: string) =>
  (await openVersion(dataset, { store })).query(sql);

function listening() {
  const notices: string[] = [];
  const onProgress = (event: ProgressEvent) => {
    if (event.type === 'notice') notices.push(event.message);
  };
  return { notices, onProgress };
}

afterEach(() => {
  vi.unstubAllEnvs();
  expect(descendantsOf(process.pid)).toEqual([]);
});

test.for(['cycle', 'free'] as const)(
  'each example is max-pressure under %s rules',
  async (rules) => {
    const examples = ['js', 'ts', 'py'].map((extension) =>
      packagePath('examples', 'policies', `max-pressure.${extension}`),
    );
    const policy = ['max-pressure', ...examples];
    const [ours, ...theirs] = await evaluate({
      ...RUN,
      scenarios: 'corridor',
      end: 200,
      policy,
      rules,
    });
    expect(ours!.decisions).toBeGreaterThan(30);
    expect(theirs).toEqual(examples.map((name) => ({ ...ours, policy: name })));
  },
);

test('each run starts a file anew, and an edit is never answered from the store', async () => {
  const counting = (every: number) => `
count = 0
def decide(situation):
    global count
    count += 1
    assert count > 1 or situation.time < 20
    assert count < 2 or situation.time > 5
    return "switch" if count % ${every} == 0 else "extend"`;
  const policy = policyWith({ 'p.py': counting(2) });
  const [before] = await evaluate({ ...RUN, policy, seeds: [101, 102] });
  const { notices, onProgress } = listening();
  expect(await evaluate({ ...RUN, policy, onProgress })).toEqual([before]);
  expect(notices).toEqual([expect.stringContaining('1 of 1 runs are already')]);
  writeFileSync(policy, counting(5));
  expect((await evaluate({ ...RUN, policy }))[0]!.delay).not.toBe(before!.delay);
});

describe('memory', () => {
  // Both end a green at its third decision. One counts them, and the other reads the clock.
  const clockwork = ({ observation: { elapsed, plan, phase } }: Situation) =>
    elapsed >= plan.greens[phase]!.min + 10 ? 'switch' : 'extend';
  const counting = policyWith({
    'counting.py': `
INITIAL_MEMORY = {"began": None, "count": 0}
def decide(situation):
    began = situation.time - situation.observation.elapsed
    if began != situation.memory["began"]:
        situation.memory = {"began": began, "count": 0}
    situation.memory["count"] += 1
    return "switch" if situation.memory["count"] >= 3 else "extend"`,
  });
  const BRANCHING = { ...EPISODE, scenarios: 'corridor', duration: 20, horizons: [20] };
  const ROWS = 'SELECT signal_id, sim_time, action, outcomes FROM decisions ORDER BY ALL';

  test('follows each signal through exploration and branches, so labels are exact', async () => {
    const options = { ...BRANCHING, exploration: 0.4 };
    await generate({ ...options, dataset: 'clockwork', policy: clockwork });
    await generate({ ...options, dataset: 'counting', policy: counting });
    const rows = await query('counting', ROWS);
    expect(rows.length).toBeGreaterThan(5);
    expect(rows).toEqual(await query('clockwork', ROWS));
  });

  test('is the initial one offline', async () => {
    const { notices, onProgress } = listening();
    const policy = [counting, () => 'extend'];
    const [first, second] = await evaluate({ offline: 'counting', policy, onProgress, store });
    expect(first).toEqual({ ...second, policy: counting });
    expect(notices).toContainEqual(expect.stringContaining('with its initial memory'));
  });

  test('of an object that only continues holds all of its run, and no other future', async () => {
    const continuation: PolicyObject<Map<number, number>> = {
      version: 1,
      initialMemory: new Map(),
      decide({ time, memory, observation }) {
        expect([...memory.keys()].every((earlier) => earlier < time)).toBe(true);
        memory.set(time, observation.vehicles.link.length);
        return [...memory.values()].reduce((a, b) => a + b) % 3 === 0 ? 'switch' : 'extend';
      },
    };
    await generate({ ...EPISODE, dataset: 'chaotic', continuation });
    const checking = { datasets: 'chaotic', sample: 1, workers: 1, store };
    const relabelling = { datasets: 'chaotic', dataset: 'again', store };
    await expect(relabelDataset(relabelling)).rejects.toThrow(/an object that a program passed/);
    expect(await verify({ ...checking, trust: continuation })).toMatchObject({ mismatched: 0 });
    await expect(validateDataset({ datasets: 'chaotic', store })).resolves.toMatchObject({
      ok: true,
    });
  });

  test('in a global stops the run before any label is stored', async () => {
    let count = 0;
    const policy = () => (++count % 3 === 0 ? 'switch' : 'extend');
    await expect(generate({ ...EPISODE, dataset: 'global', policy })).rejects.toThrow(
      /^junction: At signal centre.*in a branch.* when it was asked again.*--continuation greedy/,
    );
  });
});

describe('an object', () => {
  test('has a name of its own, and is reused only by its version', async () => {
    let seconds = 10;
    const decide = ({ observation }: Situation) =>
      observation.elapsed < seconds ? 'extend' : 'switch';
    const policy = [{ decide }, { name: 'greedy', version: 1, decide }];
    const before = await evaluate({ ...RUN, policy });
    expect(before.map((run) => run.policy)).toEqual(['own', 'greedy-2']);
    expect(before[1]!.delay).toBe(before[0]!.delay);
    seconds = 30;
    const after = await evaluate({ ...RUN, policy });
    expect(after[0]!.delay).not.toBe(before[0]!.delay);
    expect(after[1]).toEqual(before[1]);
  });

  test('stops the run if it loops for ever, never answers or throws', async () => {
    vi.stubEnv('GREENFORK_POLICY_SECONDS', '0.2');
    const offline = { offline: 'chaotic', store };
    const looping = () => {
      for (;;);
    };
    await expect(evaluate({ ...offline, policy: looping })).rejects.toThrow(
      /looping gave no answer/,
    );
    const silent = () => new Promise<string>(() => undefined);
    await expect(evaluate({ ...offline, policy: silent })).rejects.toThrow(/silent gave no answer/);
    vi.unstubAllEnvs();
    const failing = () => Promise.reject(new RangeError('no way'));
    await expect(evaluate({ ...RUN, policy: failing })).rejects.toMatchObject({
      code: 'bad-policy',
      message: expect.stringMatching(/^junction: At signal centre, .*failing threw RangeError: no/),
    });
    await expect(evaluate({ ...RUN, policy: {} as never })).rejects.toThrow(/a function decide/);
  });
});

test('code from a store runs only if it is trusted', async () => {
  const { path, mark, hasRun } = markingPolicy();
  await generate({ ...EPISODE, dataset: 'shared', duration: 20, horizons: [10], policy: path });
  const [row] = await query('shared', 'SELECT id, policy FROM decisions');
  const id = row!.policy as string;
  rmSync(mark);

  const shared = { datasets: 'shared', store };
  const checking = { ...shared, sample: 1, workers: 1 };
  const relabelling = { ...shared, dataset: 'relabelled', workers: 1 };
  await expect(verify(checking)).rejects.toThrow(`--trust ${id}`);
  await expect(relabelDataset(relabelling)).rejects.toThrow(`--trust ${id}`);
  const other = policyWith({ 'other.py': 'decide = print' });
  await expect(
    relabelDataset({ ...relabelling, trust: [other, `code:${'0'.repeat(64)}`] }),
  ).rejects.toThrow(`It is not ${other}`);
  await expect(verify({ ...checking, trust: 'yes' })).rejects.toThrow(/--trust takes/);
  // These replay the recorded actions.
  await snapshotRow({
    ...shared,
    row: row!.id as string,
    out: join(temporaryFolder(), 'state.xml'),
  });
  await relabelDataset({ ...relabelling, continuation: 'greedy' });
  expect(await query('relabelled', 'SELECT DISTINCT policy FROM decisions')).toEqual([
    { policy: id },
  ]);
  expect(hasRun()).toBe(false);

  rmSync(join(path, '..', '..'), { recursive: true });
  expect(await verify({ ...checking, trust: 'all' })).toMatchObject({ checked: 1, mismatched: 0 });
  expect(hasRun()).toBe(true);
});
