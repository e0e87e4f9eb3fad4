import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { connectToServer } from '../src/storage/bucket-client.ts';
import { FaultyBucket } from '../testing/faults/bucket.ts';
import { realServer } from '../testing/faults/s3-server.ts';
import { MEDIA, RIVALRIES, runSchedule } from '../testing/faults/schedules.ts';
import type { Step } from '../testing/faults/simulation.ts';
import { stepsFor, sweep, SWEPT_KINDS } from '../testing/faults/sweep.ts';
import { newPrefix, useS3 } from '../testing/s3.ts';

/** `npm run faults -- --each-change` strikes them all. Here each kind strikes one change in so many. */
const STRIDES: Partial<Record<Step, number>> = {
  materialize: 13,
  compact: 17,
  vacuum: 19,
  upkeep: 29,
  rebuild: 37,
  repair: 83,
};

const OPERATIONS = {
  folder: ['write', 'sync', 'link', 'delete'],
  s3: ['PutObject', 'DeleteObject', 'GetObject', 'HeadObject', 'ListObjectsV2'],
};

describe.for(['folder', 's3'] as const)('in %s', (name) => {
  test.for(range(1, 11))('schedule %i', (seed) => runSchedule(MEDIA[name], seed));

  test('each kind of fault strikes each step', async () => {
    const struck = new Set<string>();
    for (const [first, kind] of SWEPT_KINDS[name].entries())
      for (const step of stepsFor(kind)) {
        const stride = (STRIDES[step] ?? 4) * (kind === 'slow-read' ? 7 : 1);
        const options = { first, stride, rivalry: first % RIVALRIES.length };
        for (const operation of await sweep(MEDIA[name], step, kind, options))
          struck.add(operation);
      }
    expect([...struck]).toEqual(expect.arrayContaining(OPERATIONS[name]));
  });
});

describe('on a real server', () => {
  useS3();

  test('a schedule loses and doubles nothing', async () => {
    const server = realServer(await connectToServer());
    await runSchedule((random) => new FaultyBucket(random, server, newPrefix()), 1);
  });
});
