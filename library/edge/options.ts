import * as z from 'zod';
import { ENGINE_CHOICES } from '../../src/edge/engine.ts';
import { DEFAULT_WARMUP, parametersOf } from '../../src/edge/parameters.ts';
import { choice, integer, number, SEED, text, type ValuesOf } from '../options/kinds.ts';

const DEFAULTS = parametersOf({});

/** Those of every verb that plays episodes. */
export const siteOptions = {
  scenario: z.string().optional(),
  parameters: text('<file>')
    .optional()
    .describe("a JSON file of the model's parameters; the next four flags override it"),
  vehicles: integer(1, 100_000)
    .optional()
    .describe(`clients and servers together (default: ${DEFAULTS.vehicles})`),
  edges: integer(0, 10_000).optional().describe(`edge nodes (default: ${DEFAULTS.edges})`),
  slots: integer(1, 100_000)
    .optional()
    .describe(`the seconds of an episode (default: ${DEFAULTS.slots})`),
  site: SEED.optional().describe(
    `the seed for the computers, the task types and the traffic (default: ${DEFAULTS.site})`,
  ),
  warmup: number(0, 1e7, '<seconds>')
    .optional()
    .describe(`of a scenario, the time before the first slot (default: ${DEFAULT_WARMUP})`),
  scale: number(0.01, 100).optional().describe("multiply a scenario's demand by this"),
  parallelEpisodes: integer(1, 65_536).default(8).describe('episodes that step together'),
  device: choice(...ENGINE_CHOICES)
    .default('auto')
    .describe('what steps them: plain loops, or tensors on a device'),
};

export type SiteValues = ValuesOf<typeof siteOptions>;
