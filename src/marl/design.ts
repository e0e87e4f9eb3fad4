// Apart from the networks, so that their names can be read without loading TensorFlow.js.
import * as z from 'zod';

export const ALGORITHM_NAMES = [
  'ia2c',
  'fprint',
  'ma2c',
  'commnet',
  'neurcomm',
  'ic3net',
  'ic3net-plus',
  'ppo',
] as const;
export type AlgorithmName = (typeof ALGORITHM_NAMES)[number];

/** What `ic3net-plus` changes in `ic3net`. Each can be left out. */
export const CHANGES = [
  'attention',
  'concatenation',
  'discount',
  'state',
  'open-gates',
  'link-scores',
  'downstream',
  'hold',
] as const;
export type Change = (typeof CHANGES)[number];

/** What an agent may observe besides waves. */
const EXTRAS = ['waits', 'lights'] as const;
export type Extra = (typeof EXTRAS)[number];

/** With a team, this fixes a network's layers. */
export const design = z.object({
  algorithm: z.enum(ALGORITHM_NAMES),
  changes: z.array(z.enum(CHANGES)),
  extras: z.array(z.enum(EXTRAS)),
});
export type Design = z.infer<typeof design>;

/** The two IC3Nets alone give all agents the same weights. */
export function isIc3Net({ algorithm }: Design): boolean {
  return algorithm === 'ic3net' || algorithm === 'ic3net-plus';
}

export interface DesignRequest {
  readonly algorithm: AlgorithmName;
  readonly without?: readonly Change[] | undefined;
  /** Gives any algorithm all that `ic3net-plus` observes. */
  readonly observeAll?: boolean | undefined;
  /** Whether it starts by imitating a teacher. */
  readonly isTaught?: boolean | undefined;
}

/** A hold keeps an untrained agent from wasting its greens, and a taught one from doing as it is shown. */
export function changesFor(isTaught: boolean): Change[] {
  return CHANGES.filter((change) => !isTaught || change !== 'hold');
}

/** A wait that is paid for is also observed. */
export function designOf(
  { algorithm, without = [], observeAll, isTaught = false }: DesignRequest,
  paysForWaits: boolean,
): Design {
  const changes =
    algorithm === 'ic3net-plus' ? changesFor(isTaught).filter((one) => !without.includes(one)) : [];
  const seesAll = observeAll === true || changes.includes('state');
  const extras = EXTRAS.filter((extra) => seesAll || (extra === 'waits' && paysForWaits));
  return { algorithm, changes, extras };
}
