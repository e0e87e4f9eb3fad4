import { z } from 'zod';
import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { shellWord } from '../../src/base/text.ts';
import { command, type Output } from '../command.ts';
import {
  choice,
  flag,
  integer,
  number,
  optional,
  SEED,
  toggle,
  type ValuesOf,
} from '../options.ts';
import { withProgress } from '../progress.ts';
import { formatTable } from '../table.ts';

const MAX_SIGNALS = 1024;

const SIZE = {
  placeholder: '<size>',
  expects: `a number of signals in a row or ROWSxCOLUMNS, such as 5 or 3x4, up to ${MAX_SIGNALS} signals`,
  schema: z.coerce
    .string()
    .regex(/^([1-9]\d*[x×])?[1-9]\d*$/i)
    .transform((size) => size.split(/[x×]/i).map(Number).reverse())
    .transform(([columns = 1, rows = 1]) => ({ rows, columns }))
    .refine(({ rows, columns }) => rows * columns <= MAX_SIGNALS),
};

const flags = {
  seed: flag(SEED, 1, 'fixes every random choice'),
  count: optional(integer(1, 10_000), 'make a folder of so many scenarios, from consecutive seeds'),
  layout: optional(
    choice('junction', 'corridor', 'grid'),
    'the kind of network (default: by seed)',
  ),
  size: optional(SIZE, 'the signals: 5 in a corridor, or 3x4 in a grid (default: by seed)'),
  uniform: toggle('give every signal the same arms, program and steady demand, for benchmarks'),
  load: optional(number(0.05, 1.5), 'peak flow over capacity (default: 0.35 to 0.95, by seed)'),
  duration: optional(
    integer(60, 86_400, '<seconds>'),
    'how long the traffic lasts (default: 3600)',
  ),
};

type Options = ValuesOf<typeof flags>;

const nextStep = (out: string): string =>
  `Next: greenfork generate ${shellWord(out)} --dataset NAME`;

async function atRandom(out: string, options: Options): Promise<Output> {
  const { createRandom, layoutOf } = await import('../../src/scenarios/random/create.ts');
  const { size, layout, duration = 3600 } = options;
  if (size && layout && layoutOf(size) !== layout) {
    const message = `That --size makes a ${layoutOf(size)}, not a ${layout}. Give 1 for a junction, a number such as 5 for a corridor, or 3x4 for a grid.`;
    throw new GreenforkError('bad-option', message);
  }
  const created = await withProgress('create', (onProgress) =>
    createRandom(out, { ...options, duration }, onProgress),
  );
  const columns = ['path', 'layout', 'signals', 'vehicles', 'load', 'seed'] as const;
  const rows = created.map((one) =>
    columns.map((column) => (column === 'load' ? one.load.toFixed(2) : one[column])),
  );
  return { json: created, text: `${formatTable(columns, rows)}\n\n${nextStep(out)}` };
}

export const scenarioCreate = command({
  name: 'scenario create',
  takes: '<folder>',
  summary: 'make random networks with demand, or a scenario from an OpenStreetMap extract',
  example: 'scenario create networks --count 20',
  flags,
  run: (args, options) => atRandom(at(args, 0), options),
});
