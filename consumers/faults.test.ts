import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { FileCache } from '../src/storage/file-cache.ts';
import { storageContract } from '../testing/contracts/storage.ts';
import { bucketOn, FaultyBucket } from '../testing/faults/bucket.ts';
import { FaultyFolder } from '../testing/faults/folder.ts';
import { Folder } from '../testing/faults/memory-disk.ts';
import { Model, rowsOfAttempt } from '../testing/faults/model.ts';
import { mount } from '../testing/faults/mounts.ts';
import { type Input, memoryServer } from '../testing/faults/s3-server.ts';
import { MEDIA, type NewMedium, runSchedule, simulate } from '../testing/faults/schedules.ts';
import type { Simulation } from '../testing/faults/simulation.ts';
import { sweep } from '../testing/faults/sweep.ts';
import { temporaryFolder } from '../testing/fixtures.ts';

test.for(['folder', 's3'] as const)(
  'a schedule of faults in %s loses and doubles nothing',
  (name) => runSchedule(MEDIA[name], 0),
);

describe('the disk in memory', () => storageContract(() => mount({ root: new Folder() })));

describe('the server in memory', () => {
  const server = memoryServer();
  storageContract(
    () => `s3://simulated/${randomUUID()}`,
    (root) => bucketOn(server, root, new FileCache(temporaryFolder())),
  );
});

describe('the checker', () => {
  const model = new Model();
  for (const key of ['x', 'y']) {
    model.finishing(key, 'first');
    model.acknowledge(key);
    model.finishing(key, 'second');
  }
  const x = rowsOfAttempt('x', 'first');
  const y = rowsOfAttempt('y', 'first');
  const faults = (rows: string[], episodes = ['x', 'y']) => {
    const contents = { rows, episodes, rejected: [] };
    return [...model.faultsIn(contents), ...model.missingFrom(contents)];
  };

  test('passes the right rows, and catches a loss and a duplicate even where they cancel', () => {
    expect(faults([...x, ...y])).toEqual([]);
    expect(faults(x, ['x'])).toEqual(['lost: y']);
    expect(faults([...x, ...y, y[0]!])).toEqual([`doubled: ${y[0]}`]);
    expect(faults([...x, y[0]!, y[0]!])).toEqual([`doubled: ${y[0]}`, `lost: ${y[1]}`]);
  });

  test('catches the right ids with the wrong contents', () => {
    expect(faults([...x, ...rowsOfAttempt('y', 'second')])).toContain(
      'lost: a finished attempt at y',
    );
  });

  const DAMAGE = /^(.*Restore it from a backup|lost)/;

  test('catches a disk that does not sync', async () => {
    const careless = () => new FaultyFolder({ ignoresSync: true });
    await expect(runSchedule(careless, 0)).rejects.toThrow(DAMAGE);
  });

  /** A bucket whose server never sees some field of a request, but in the product's own test of it. */
  const dropping =
    (field: keyof Input): NewMedium =>
    (random) => {
      const server = memoryServer();
      return new FaultyBucket(random, ({ operation, input }) => {
        const isTest = input.Key?.includes('/checks/');
        return server({ operation, input: isTest ? input : { ...input, [field]: undefined } });
      });
    };

  test('catches a server that ignores the condition', async () => {
    const race = async (simulation: Simulation) => {
      await simulation.step('garbage');
      await simulation.step('garbage', { kind: 'stall', area: 'log', at: 0 }, async () => {
        for (let others = 0; others < 8; others++) await simulation.step('garbage');
      });
      await simulation.finish();
    };
    await simulate(MEDIA.s3, 0, race);
    await expect(simulate(dropping('IfNoneMatch'), 0, race)).rejects.toThrow(/^lost: garbage/);
  });

  test('catches a client that does not know its own put when it reads it back', async () => {
    await expect(sweep(dropping('Metadata'), 'materialize', 'lie')).rejects.toThrow(DAMAGE);
  });
});
