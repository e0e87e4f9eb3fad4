import { expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { TOY_TEAM } from '../../testing/teams.ts';
import type { World } from '../signals/episode/world.ts';
import { planRun, type RunRequest } from './plan.ts';
import { claimFolder } from './run-folder.ts';

const world = { hash: 'toy', toolchain: { sumoVersion: '' }, scenario: { name: 'toy' } } as World;
const origin = { dataset: 'rows', version: 0, teacher: 'toy', imitationShare: 0.5 };
const request = {
  algorithm: 'ia2c',
  objective: 'queue',
  preset: 'quick',
  steps: 8,
  seed: 0,
} as const;

test.for<[Partial<RunRequest>, string]>([
  [{ overrides: { episodes: 2 } }, 'whose episodes is 5, not 2'],
  [{ preset: 'published' }, 'whose preset is quick, not published'],
  [{ origin: { ...origin, imitationShare: 0.3 } }, 'whose imitationShare is 0.5, not 0.3'],
  [{ origin: { ...origin, teacher: 'other' } }, 'other rows'],
])('a folder says how its run differs from one with %j', async ([changes, message]) => {
  const folder = temporaryFolder();
  const claim = (more: Partial<RunRequest>) =>
    claimFolder(folder, planRun(world, TOY_TEAM, { ...request, origin, ...more }).card, false);
  await claim({});
  await expect(claim(changes)).rejects.toThrow(message);
});
