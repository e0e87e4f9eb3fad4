import { mapValues, range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { junctionProgram, scenarioAdding, worldOf } from '../../../testing/fixtures.ts';
import { auditLights, type AuditRules } from '../../../testing/light-audit.ts';
import { untrainedFiles } from '../../../testing/models.ts';
import { expectSafe, recordLights } from '../../../testing/safety.ts';
import { sha256 } from '../../base/hash.ts';
import { packagePath } from '../../base/paths.ts';
import { loadModelPolicy, rebuildModelPolicy } from '../models/model-policy.ts';
import { maxPressure, random, rollout } from '../control/baselines.ts';
import { greedy } from '../control/greedy.ts';
import { parseGreenLimit } from '../control/green-limits.ts';
import type { Policy } from '../control/policy.ts';
import { readContents } from '../../sumo/scenario/contents.ts';
import type { World } from './world.ts';

const always = (action: 'extend' | 'switch'): Policy => ({
  id: `always ${action}`,
  decide: () => ({ action }),
});
const babbler: Policy = { id: 'babbler', decide: () => ({ action: undefined, format: 'invalid' }) };

function languageModel() {
  const files = untrainedFiles();
  const index = Buffer.from(
    JSON.stringify({
      files: mapValues(files, (bytes) => sha256(bytes)),
      task: { rules: 'cycle', view: 'full@1' },
    }),
  );
  const blobs = new Map([index, ...Object.values(files)].map((bytes) => [sha256(bytes), bytes]));
  return rebuildModelPolicy(`model:${sha256(index)}`, 'cycle', async (hash) => blobs.get(hash)!);
}

/** Nearly every oddity at once. It begins in a clearance, and its last letter controls nothing. */
const ODD = [
  'rrrG 1.5',
  'uurr 1',
  'Ggry 12 minDur="6" maxDur="17.5"',
  'ygrr 2',
  'ygrr 1.5',
  'rGrr 7 minDur="7" maxDur="7"',
  'ryrr 3 next="8"',
  'GGGr 30',
  'rrrr 2.5',
  'rrgr 1',
  'ryyr 3',
  'rrur 1',
  'rrgr 1',
  'rgGr 6',
  'rgGr 12',
  'ryGr 3',
  'rrGr 4',
  'rryr 3',
];

describe.for([
  ['static', 1, 0],
  ['actuated', 0.7, 0.3],
  ['delay_based', 2, 3],
] as const)('a %s program, in steps of %d s from %d s', ([type, step, begin]) => {
  let world: World | undefined;
  test.for([greedy, maxPressure, random, always('switch'), always('extend'), babbler])(
    'is safe under $id',
    async (policy) => {
      world ??= await worldOf(
        scenarioAdding(
          junctionProgram(ODD, `type="${type}" offset="11"`),
          `<step-length value="${step}"/><begin value="${begin}"/>`,
        ),
      );
      const records = await expectSafe(world, policy, 260);
      // The whole cycle was shown, and not the phase that `next` passes over.
      expect(new Set(records.get('centre')!.map(({ state }) => state)).size).toBe(14);
    },
  );
});

test('a language model is safe', async () => {
  await expectSafe(await worldOf(scenarioAdding(junctionProgram(ODD))), await languageModel(), 70);
});

test('rollout and the pretrained network are safe', async () => {
  const world = await worldOf(scenarioAdding(junctionProgram(ODD)));
  await expectSafe(world, rollout, 70);
  await expectSafe(world, await loadModelPolicy(packagePath('pretrained', 'cycle'), 'cycle'), 120);
});

test("the user's limits hold, and shorten no clearance", async () => {
  const world = await worldOf('junction', { greenLimits: [parseGreenLimit('2..8')!] });
  const firstGreen = async (policy: Policy) =>
    (await expectSafe(world, policy, 60))
      .get('centre')!
      .findIndex(({ state }) => state.includes('y'));
  expect([await firstGreen(always('switch')), await firstGreen(always('extend'))]).toEqual([2, 8]);
});

describe('the check fails in a real run', () => {
  test('where a plan drops an all-red', async () => {
    const world = await worldOf('junction');
    world.signals[0]!.plan.greens[0]!.clearance.pop();
    await expect(expectSafe(world, always('switch'), 30)).rejects.toMatchObject({
      actual: [{ kind: 'order', time: 8 }],
    });
  });

  test('where SUMO runs the signal', async () => {
    const world = await worldOf('junction');
    const { records, stepMs } = await recordLights({ ...world, signals: [] }, greedy, 40);
    const { programs, layoutOf } = readContents(world.scenario, 0);
    const rules = { phases: programs[0]!.phases, links: layoutOf('centre').links, stepMs };
    expect(auditLights(records.get('centre')!, rules)).toMatchObject([{ kind: 'self-advance' }]);
  });
});

describe('the audit', () => {
  const GOOD = 'GrG 10, Grr 12, yrr 3, rrr 1, rur 1, rGr 6, ryr 3, rrr 2, GrG 10, Grr 1';
  const parse = (text: string) => text.split(', ').map((part) => part.split(' '));
  const phases = parse(GOOD)
    .slice(0, 8)
    .map(([state, seconds]) => ({ state: state!, duration: Number(seconds) }))
    .map((phase, index) => (index === 5 ? { ...phase, minDuration: 6, maxDuration: 20 } : phase));
  const links = [{ index: 0 }, { index: 1 }, { index: 2, crossing: 12 }];
  const recordOf = (text: string) =>
    parse(text)
      .flatMap(([state, seconds]) => range(Number(seconds)).map(() => state!))
      .map((state, second) => ({ timeMs: second * 1000, program: 'online', state, told: state }));
  const kinds = (record: ReturnType<typeof recordOf>, more?: Partial<AuditRules>) =>
    auditLights(record, { phases, links, stepMs: 1000, ...more }).map(({ kind }) => kind);

  test('passes what the program allows', () => {
    expect(kinds(recordOf(GOOD))).toEqual([]);
    expect(kinds(recordOf(GOOD.replace('rGr 6', 'rGr 20')))).toEqual([]);
  });

  test.for([
    ['a short yellow', 'yrr 3', 'yrr 2', 'clearance'],
    ['an all-red as short as the other one', 'rrr 2', 'rrr 1', 'clearance'],
    ['too little time for a crossing to empty', 'Grr 12', 'Grr 11', 'clearance'],
    ['no yellow', 'ryr 3, ', '', 'order'],
    ['no all-red', 'rrr 1, ', '', 'order'],
    ['no red-yellow', 'rur 1, ', '', 'order'],
    ['lights that the program lacks', 'rur 1', 'GGG 1', 'order'],
    ['a green below its minDur', 'rGr 6', 'rGr 5', 'min-green'],
    ['a green too short to walk in', 'GrG 10', 'GrG 9', 'min-green'],
    ['a green above its maxDur', 'rGr 6', 'rGr 21', 'max-green'],
    ['a green that never ends', 'GrG 10, Grr 1', 'GrG 91', 'max-green'],
  ] as const)('notices %s', ([, good, bad, kind]) => {
    const text = GOOD.replace(new RegExp(`${good}(?!\\d)`), bad);
    expect(kinds(recordOf(text))).toEqual([kind]);
  });

  test('notices lights that SUMO chose', () => {
    const record = recordOf(GOOD);
    expect(kinds(record.with(30, { ...record[30]!, program: '0' }))).toEqual(['self-advance']);
    expect(kinds(record.with(22, { ...record[22]!, told: 'Grr' }))).toEqual(['self-advance']);
  });

  test("holds a green to the user's limits in place of the program's", () => {
    const user = { hasUserLimits: true, greens: [{ state: 'rGr', min: 2, max: 4 }] };
    const withGreen = (seconds: number) =>
      kinds(recordOf(GOOD.replace('rGr 6', `rGr ${seconds}`)), user);
    expect([1, 3, 6].map(withGreen)).toEqual([['min-green'], [], ['max-green']]);
  });
});
