import { range } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { versionOf } from '../../../testing/tables.ts';
import { drawnSeed, episodeSeed } from '../../base/episode-seeds.ts';
import { sample, select, type Selection } from '../../store/selection.ts';
import { type Source, unionOf } from '../../store/union.ts';
import { prepareData } from './data.ts';
import { splitForValidation } from './split.ts';

const seeds = { key: 'episode', lowest: 1100 };
const group = { key: 'name', stretch: 'floor(time / 20)', seeds };
const row = z.object({ id: z.string(), name: z.string(), time: z.number().nullable() });
const datasetOf = (rows: Omit<z.infer<typeof row>, 'id'>[], name?: string) =>
  versionOf(
    row,
    rows.map((own, index) => ({ id: `r${index}`, ...own })),
    name,
  );

async function sidesOf(version: Source, where = 'true') {
  const all = await select({ version, columns: ['name', 'time'], where });
  const { kept, heldOut } = await splitForValidation(all, group);
  const read = async (part?: Selection) => {
    const rows = part ? await sample(part, 1e6) : [];
    expect(rows).toHaveLength(part?.rows ?? 0);
    return rows.map(({ name, time }) => `${name}@${time}`);
  };
  return { kept: await read(kept), heldOut: await read(heldOut) };
}

test('no row changes sides, whatever rows it is stored, selected or joined with', async () => {
  const name = fc.oneof(
    fc.tuple(fc.nat(120), fc.nat(5)).map((key) => String(episodeSeed(seeds, ...key))),
    fc.bigInt(-5n, 2n ** 70n).map(String),
    fc.nat(15).map((number) => `episode-${number}`),
    fc.string(),
  );
  const rows = fc.array(fc.record({ name, time: fc.option(fc.nat(200)) }), {
    minLength: 20,
    maxLength: 80,
    size: 'max',
  });
  const property = fc.asyncProperty(rows, fc.nat(18), fc.nat(200), async (all, cut, time) => {
    const early = await datasetOf(all.slice(0, cut + 1));
    const grown = await datasetOf(all.toReversed(), 'other');
    const splits = [
      await sidesOf(early),
      await sidesOf(grown),
      await sidesOf(grown, `time > ${time}`),
      await sidesOf(unionOf([early, grown])),
    ];
    const trainedOn = new Set(splits.flatMap(({ kept }) => kept));
    const heldOut = splits.flatMap((split) => split.heldOut);
    expect(heldOut.filter((own) => trainedOn.has(own))).toEqual([]);
    expect(splits[1]!.kept.length + splits[1]!.heldOut.length).toBe(all.length);
  });
  await fc.assert(property, { numRuns: 6, seed: 1 });
});

test('any request of two episodes or more holds out something, and well under half', async () => {
  const requests = [...range(104), 1234, 20_270_101, 2 ** 31 - 1];
  const episodeOf = (request: number, episode: number) =>
    range(300, 380, 10).map((time) => ({
      name: String(episodeSeed(seeds, request, episode)),
      time,
    }));
  const all = requests.flatMap((request) => range(4).flatMap((own) => episodeOf(request, own)));
  const heldOut = new Set((await sidesOf(await datasetOf(all))).heldOut);
  for (const request of requests) {
    const shareOf = (episodes: number) => {
      const rows = range(episodes).flatMap((episode) => episodeOf(request, episode));
      return rows.filter(({ name, time }) => heldOut.has(`${name}@${time}`)).length / rows.length;
    };
    expect(shareOf(1)).toBeLessThanOrEqual(1 / 4);
    expect([shareOf(2), shareOf(3)]).toEqual([1 / 8, 1 / 12]);
    expect(shareOf(4)).toBe(request % 4 === 0 ? 5 / 16 : 1 / 16);
  }
  // Stored datasets have these seeds, and the same command must find its episodes done.
  expect(episodeSeed(seeds, 42, 1)).toBe(drawnSeed(seeds, 42, 1));
});

test.each([
  ['drawn seeds', (index: number) => String(episodeSeed(seeds, 0, index))],
  ['seeds in hundreds', (index: number) => String(100 * index)],
  ['other names', (index: number) => `${index}th run`],
])('about a tenth of many %s are held out', async (_, nameOf) => {
  const rows = range(2000).map((index) => ({ name: nameOf(index), time: null }));
  const { heldOut } = await sidesOf(await datasetOf(rows));
  expect(heldOut.length).toBeGreaterThan(150);
  expect(heldOut.length).toBeLessThan(220);
});

test('a seed that was counted off is on one side with all its rows', async () => {
  const rows = range(120).flatMap((seed) => [0, 20].map((time) => ({ name: `${seed}`, time })));
  const { heldOut } = await sidesOf(await datasetOf(rows));
  const whole = range(3, 120, 11).flatMap((seed) => [`${seed}@0`, `${seed}@20`]);
  expect(heldOut.sort()).toEqual(whole.sort());
});

test('rows that are all held out are not trained on', async () => {
  const version = await datasetOf([{ name: 'episode-3', time: 0 }]);
  const settings = { promptSettings: {}, rewardSettings: {}, regretUnit: '' };
  const task = { ...settings, columns: ['id'], usable: 'true', group };
  await expect(prepareData({ version }, task)).rejects.toThrow(/leaves none to train on/);
});
