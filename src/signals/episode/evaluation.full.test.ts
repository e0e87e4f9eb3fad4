import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realScenario, temporaryFolder, worldOf } from '../../../testing/fixtures.ts';
import { mean } from '../../base/collections.ts';
import { evaluate } from './evaluation.ts';

const quiet = () => undefined;

/** Bounds of the delay. From 1.27 on vehicles enter at speed, so they lose less time. */
const KNOWN_DELAYS: Record<string, Record<string, number[]>> = {
  '1.15.0': { cologne1: [56, 61], ingolstadt1: [38, 42] },
  '1.29.0': { cologne1: [40, 45], ingolstadt1: [28, 32] },
};

test.for(['cologne1', 'ingolstadt1'])(
  "the fixed plan on %s agrees with plain SUMO's trip output",
  async (name, context) => {
    const folder = realScenario(name, context);
    const world = await worldOf(folder);
    const trips = join(temporaryFolder(), 'trips.xml');
    execFileSync(world.toolchain.sumo, [
      '-c',
      join(folder, `${name}.sumocfg`),
      '--seed',
      '101',
      '--time-to-teleport',
      '-1',
      '--xml-validation',
      'never',
      '--no-step-log',
      '--no-warnings',
      '--tripinfo-output',
      trips,
      '--tripinfo-output.write-unfinished',
      '--tripinfo-output.write-undeparted',
    ]);
    const column = (attribute: string) =>
      [...readFileSync(trips, 'utf8').matchAll(new RegExp(` ${attribute}="([^"]+)"`, 'g'))].map(
        (m) => Number(m[1]),
      );
    const result = await evaluate(world, 'fixed', 101, quiet);
    expect(result.vehicles).toBe(column('timeLoss').length);
    expect(result.delay).toBeCloseTo(mean(column('timeLoss')) + mean(column('departDelay')), 2);
    expect(result.waitingTime).toBeCloseTo(mean(column('waitingTime')), 2);
    expect(result.throughput).toBe(column('arrival').filter((time) => time >= 0).length);
    const [low, high] = KNOWN_DELAYS[world.toolchain.sumoVersion]?.[name] ?? [];
    if (low && high) {
      expect(result.delay).toBeGreaterThan(low);
      expect(result.delay).toBeLessThan(high);
    }
  },
);
