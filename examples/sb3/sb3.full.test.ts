import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/paths.ts';
import { configuration, scenarioWith, temporaryFolder } from '../../testing/fixtures.ts';
import { runPython } from '../../testing/python.ts';

test('PPO trains for a few steps, and is evaluated as a policy file', async () => {
  const scenario = scenarioWith({ 'a.sumocfg': configuration('<end value="200"/>') });
  const folder = temporaryFolder();
  const args = [
    scenario,
    ...'--steps 64 --rounds 1 --validation-seeds 1000 --test-seeds 1000'.split(' '),
    '--out',
    join(folder, 'ppo'),
    '--store',
    join(folder, 'store'),
  ];
  const { steps, fixed, ppo } = await runPython(
    packagePath('examples/sb3/train.py'),
    args,
    'models',
  );
  expect(steps).toBe(64);
  expect(ppo).toBeGreaterThan(0);
  expect(ppo).not.toBe(fixed);
});
