import * as z from 'zod';
import { MAX_HORIZON } from '../schemas/signals.ts';
import { choice, type Flag, integer, list, number, positive } from './options.ts';

/** The kinds of the flags that say how decisions are labelled, for `generate` and `dataset relabel`. */
export const HORIZONS = list(number(0.1, MAX_HORIZON));
export const REPLICATES = integer(1, 64);
export const SAMPLE = positive(1, '<share>');
export const FOCUS = choice('stakes', 'doubt');
export const SHARE_BEYOND = number(0, 100_000, '<metres>');

/** Read as N, and `none` as 0. */
export const SNAPSHOTS: Pick<Flag<number>, 'placeholder' | 'expects' | 'schema'> = {
  placeholder: '<every:n>',
  expects: 'none, or every:N with a whole number from 1',
  schema: z
    .string()
    .regex(/^(none|every:[1-9]\d{0,8})$/)
    .transform((text) => Number(text.split(':')[1] ?? 0)),
};

export const LABEL_HELP = {
  horizons: 'seconds after which outcomes are recorded',
  replicates: 'futures to average each outcome over',
  sample: 'the share of decisions to label, the informative ones first',
  focus: 'which those are: the busiest, or those that an mlp as the continuation is unsure of too',
  shareBeyond: 'let signals this far apart share branches: quicker on large networks, but inexact',
  snapshots: 'store a SUMO state file with one row in N',
};
