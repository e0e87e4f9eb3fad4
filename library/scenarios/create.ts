import { omit, pick } from 'es-toolkit';
import * as z from 'zod';
import { refuse } from '../../src/base/errors.ts';
import {
  type CreatedFromCityFlow,
  createFromCityFlow,
} from '../../src/sumo/making/cityflow/create.ts';
import {
  type CreatedFromOsm,
  createFromOsm,
  OSM_CREDIT,
} from '../../src/sumo/making/osm/create.ts';
import {
  type CreatedAtRandom,
  createRandom,
  layoutOf,
} from '../../src/sumo/making/random/create.ts';
import { obtainSumo } from '../../src/sumo/simulator/releases.ts';
import {
  choice,
  flagName,
  givenAmong,
  integer,
  kind,
  localPath,
  number,
  SEED,
  text,
  toggle,
  type ValuesOf,
} from '../options/kinds.ts';
import type { Reporter } from '../reporter.ts';
import { verb } from '../verb.ts';

export type { CountFit } from '../../src/sumo/making/osm/create.ts';
export type { CountSummary } from '../../src/sumo/making/osm/counts/read.ts';

const MAX_SIGNALS = 1024;

const SIZE = kind<{ rows: number; columns: number }, string | number>(
  z.coerce
    .string()
    .regex(/^([1-9]\d*[x×])?[1-9]\d*$/i)
    .transform((size) => size.split(/[x×]/i).map(Number).reverse())
    .transform(([columns = 1, rows = 1]) => ({ rows, columns }))
    .refine(({ rows, columns }) => rows * columns <= MAX_SIGNALS),
  {
    placeholder: '<size>',
    expects: `a number of signals in a row or ROWSxCOLUMNS, such as 5 or 3x4, up to ${MAX_SIGNALS} signals`,
  },
);

const FILE_PAIR = kind<[string, string], readonly string[]>(
  z.tuple([z.string().min(1), z.string().min(1)]),
  { placeholder: '<file...>', expects: 'two files, the road network and then the flows' },
);

const createOptions = {
  out: localPath,
  seed: SEED.default(1).describe('fixes every random choice'),
  count: integer(1, 10_000)
    .optional()
    .describe('make a folder of so many scenarios, from consecutive seeds'),
  layout: choice('junction', 'corridor', 'grid')
    .optional()
    .describe('the kind of network (default: by seed)'),
  size: SIZE.optional().describe(
    'the signals: 5 in a corridor, or 3x4 in a grid (default: by seed)',
  ),
  uniform: toggle().describe(
    'give every signal the same arms, program and steady demand, for benchmarks',
  ),
  people: toggle().describe('give every network crossings, pedestrians and buses'),
  parking: toggle().describe('have vehicles pull out from the kerb, and stand in the exits'),
  load: number(0.05, 1.5)
    .optional()
    .describe('peak flow over capacity (default: 0.4 to 1 by seed; 0.5 with --osm)'),
  duration: integer(60, 86_400, '<seconds>')
    .optional()
    .describe('how long the traffic lasts; with --cityflow, flows without an end (default: 3600)'),
  osm: text('<file>')
    .optional()
    .describe('take the roads from this OpenStreetMap extract (.osm, .osm.gz)'),
  trafficCounts: text('<file>')
    .optional()
    .describe('with --osm, fit the demand to this CSV file of counts'),
  cityflow: FILE_PAIR.optional().describe(
    "convert CityFlow's two files, ROADNET and FLOW (.json, .json.gz)",
  ),
};

type Values = ValuesOf<typeof createOptions>;

export type RandomScenario = CreatedAtRandom;
export type OsmScenario = CreatedFromOsm & { readonly credit: string };
export type CityFlowScenario = CreatedFromCityFlow;

async function atRandom(options: Values, report: Reporter): Promise<RandomScenario[]> {
  const { out, size, layout, duration = 3600 } = options;
  if (options.trafficCounts)
    refuse('--traffic-counts needs --osm, for the roads that were counted.');
  if (size && layout && layoutOf(size) !== layout)
    refuse(
      `That --size makes a ${layoutOf(size)}, not a ${layout}. Give 1 for a junction, a number such as 5 for a corridor, or 3x4 for a grid.`,
    );
  await obtainSumo(report);
  return createRandom(out, { ...options, duration }, report.stage('create'));
}

async function fromOsm(osm: string, options: Values, report: Reporter): Promise<OsmScenario[]> {
  const { out, trafficCounts: counts } = options;
  const [forRandom] = givenAmong(
    pick(createOptions, ['count', 'layout', 'size', 'uniform', 'people', 'parking']),
    options,
  );
  if (forRandom) refuse(`--${forRandom} is for random networks. Leave it out, or --osm.`);
  if (counts && options.load)
    refuse('--traffic-counts and --load both set the demand. Leave one out.');
  await obtainSumo(report);
  const created = await createFromOsm(out, { ...options, osm, counts }, report.stage('create'));
  return [{ ...created, credit: OSM_CREDIT }];
}

async function fromCityFlow(
  [roadnet, flow]: readonly [string, string],
  options: Values,
  report: Reporter,
): Promise<CityFlowScenario[]> {
  const { out, duration } = options;
  const [needless] = givenAmong(omit(createOptions, ['out', 'cityflow', 'duration']), options);
  if (needless)
    refuse(
      `--cityflow takes the roads and the traffic from its files. Leave out ${flagName(needless)}.`,
    );
  await obtainSumo(report);
  return [await createFromCityFlow(out, { roadnet, flow, duration }, report.stage('create'))];
}

/** Makes random networks with demand, or a scenario from OpenStreetMap or from CityFlow's files. */
export const createScenarios = verb(
  'createScenarios',
  createOptions,
  (options, report): Promise<RandomScenario[] | OsmScenario[] | CityFlowScenario[]> => {
    if (options.cityflow) return fromCityFlow(options.cityflow, options, report);
    return options.osm === undefined
      ? atRandom(options, report)
      : fromOsm(options.osm, options, report);
  },
);
