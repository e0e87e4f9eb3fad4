import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  configuration,
  scenarioAdding,
  scenarioWith,
  temporaryFolder,
} from '../testing/fixtures.ts';
import { crossingScenario } from '../testing/people.ts';
import {
  evaluate,
  generate,
  grow,
  openModel,
  openVersion,
  train,
  validateDataset,
  verify,
} from './index.ts';
import { inspectScenarios } from './scenarios/inspect.ts';

const store = temporaryFolder();
const cardOf = (folder: string) => JSON.parse(readFileSync(join(folder, 'greenfork.json'), 'utf8'));

test('rows with people verify, and by default a model is paid for people and told of them', async () => {
  const scenarios = crossingScenario({ riders: true });
  const short = {
    episodes: 1,
    warmup: 0,
    duration: 200,
    horizons: [30],
    replicates: 2,
    workers: 1,
  };
  await generate({ scenarios, dataset: 'people', store, ...short });
  await validateDataset({ datasets: 'people', store });
  expect(await verify({ datasets: 'people', sample: 2, store, workers: 1 })).toMatchObject({
    mismatched: 0,
  });
  const version = await openVersion('people', { store });
  const sql =
    'SELECT least(max(bus_delay), max(rider_delay), max(pedestrian_delay)) AS least FROM outcomes';
  expect((await version.query(sql))[0]!.least).toBeGreaterThan(0);

  const out = temporaryFolder();
  const quick = { teacher: 'pretrained', sftSteps: 2, steps: 1, batchSize: 4 };
  await train({ datasets: 'people', out, store, pedestrianWeight: 2, ...quick });
  const { task } = cardOf(out);
  expect(task).toMatchObject({ view: 'full@2', reward: 'person_delay' });
  expect(JSON.parse(task.people).pedestrianWeight).toBe(2);
  const model = await openModel(out);
  const [{ prompt }] = (await version.query('SELECT prompt FROM decisions LIMIT 1')) as never as [
    { prompt: string },
  ];
  expect(await model.decide(prompt)).toHaveProperty('answer');
  await expect(model.decide({ ...JSON.parse(prompt), pedestrians: [-1] })).rejects.toThrow(
    /pedestrians/,
  );
  await model.close();
});

test('a controller that is grown on loops has a teacher, beats the fixed plan, and feels dead loops', async () => {
  const scenarios = scenarioWith({ 'a.sumocfg': configuration('<end value="900"/>') });
  const out = temporaryFolder();
  const small = {
    rounds: 1,
    rows: 60,
    steps: 400,
    horizons: [30],
    validationSeeds: [1000],
    workers: 1,
  };
  const { best } = await grow({
    scenarios,
    dataset: 'loops',
    view: 'detectors',
    out,
    store,
    ...small,
  });
  // `pretrained` sees everything, so it is no candidate.
  expect(best.folder).toBe(join(out, 'rounds/1'));
  expect([out, join(best.folder, 'teacher')].map((folder) => cardOf(folder).task.view)).toEqual([
    'detectors@1',
    'full@1',
  ]);

  const run = { scenarios, seeds: [101], store, workers: 1 };
  const [fixed, grown] = await evaluate({ ...run, policy: ['fixed', out] });
  const [blind] = await evaluate({ ...run, policy: out, deadLoops: 1 });
  expect(grown!.delay).toBeLessThan(fixed!.delay);
  expect(blind!.delay).toBeGreaterThan(grown!.delay);
  expect(blind!.unsafe).toEqual([]);
  await expect(evaluate({ ...run, policy: 'greedy', deadLoops: 0.1 })).rejects.toThrow(
    /--view detectors/,
  );
});

test("a scenario's own loops, or a file's, take the place of the usual ones", async () => {
  const loop = '<e1Detector id="d" lane="from_west_0" pos="-30" period="60" file="out.xml"/>';
  const scenarios = scenarioAdding(loop);
  const loopsWith = async (loops?: string) =>
    (await inspectScenarios({ scenarios, loops }))[0]!.signals[0]!.loops;
  expect((await loopsWith()).length).toBeGreaterThan(8);
  expect(await loopsWith('own')).toMatchObject([{ lane: 'from_west_0', distance: 30 }]);
  expect(await loopsWith(join(scenarios, 'a.add.xml'))).toEqual(await loopsWith('own'));
  await expect(loopsWith(join(scenarios, 'a.rou.xml'))).rejects.toThrow(/no induction loop/);
  await expect(loopsWith('nowhere.xml')).rejects.toThrow(/no such file/);
  await expect(loopsWith(scenarios)).rejects.toThrow(/no such file/);
});
