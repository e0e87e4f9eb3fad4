/** The folder of one training run: its card, and its checkpoint or its finished weights. */
import { join } from 'node:path';
import * as z from 'zod';
import { GreenforkError } from '../base/errors.ts';
import * as runs from '../base/run-folder.ts';
import { type Mode, MODES } from './settings.ts';

/** A finished run of format 1 has no validation, and takes its likeliest actions. */
const CARD_FORMAT = 2;

/** The network before its first update, as a model of its own. */
export const UNTRAINED_FOLDER = 'untrained';

/** The network as imitation left it, as a model of its own. */
export const IMITATION_FOLDER = 'imitation';

/** The rows that a run starts from. */
const origin = z.object({
  dataset: z.string(),
  version: z.int(),
  /** The id of the run that fits a teacher to them. */
  teacher: z.string(),
  /** Of the steps, those that imitate it. */
  imitationShare: z.number(),
});
export type Origin = z.infer<typeof origin>;

/** The mean delay in each way of acting. The lower is the folder's own. */
const validation = z.object({
  seeds: z.array(z.int()),
  delays: z.record(z.enum(MODES), z.number()),
  mode: z.enum(MODES),
});
export type Validation = z.infer<typeof validation>;

const teamCard = z.object({
  format: z.int(),
  runId: z.string(),
  scenario: z.string(),
  teamHash: z.string(),
  learner: z.string(),
  objective: z.string(),
  preset: z.string(),
  seed: z.int(),
  steps: z.int(),
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  origin: origin.optional(),
  /** Absent until the weights beside the card are complete. */
  results: z
    .object({
      policyId: z.string(),
      /** Where its last steps ran. Devices round differently. */
      device: z.string(),
      simulatedSeconds: z.number(),
      /** The mean reward at a decision in the rounds that end in the last quarter of the steps. */
      lateReward: z.number(),
    })
    .optional(),
  validation: validation.optional(),
});
export type TeamCard = z.infer<typeof teamCard>;
export type FinishedTeamCard = TeamCard & { results: NonNullable<TeamCard['results']> };

export function writeTeamCard(folder: string, card: Omit<TeamCard, 'format'>): Promise<void> {
  return runs.writeCardFile(folder, 'team', { format: CARD_FORMAT, ...card });
}

function readTeamCard(folder: string): Promise<TeamCard | undefined> {
  return runs.readCardFile(join(folder, runs.CARD_FILES.team), teamCard, CARD_FORMAT);
}

/** How a folder's network acts unless its name says otherwise. */
export async function ownModeOf(folder: string): Promise<Mode> {
  const card = await readTeamCard(folder);
  if (card === undefined || card.format === 1) return 'argmax';
  if (card.validation) return card.validation.mode;
  const message = `${folder} is not yet validated, so its training has not finished. Run that command again.`;
  throw new GreenforkError('bad-model', message);
}

function startOf({ origin }: Pick<TeamCard, 'origin'>): string {
  return origin ? `${origin.dataset}@${origin.version}` : 'nothing';
}

/** A setting may follow from an earlier choice, such as the preset, so the settings come last. */
function choicesOf(card: Omit<TeamCard, 'format'>): TeamCard['settings'] {
  const { learner, objective, preset, seed, steps, origin, settings } = card;
  const imitationShare = origin?.imitationShare ?? 0;
  return { learner, objective, preset, seed, steps, imitationShare, ...settings };
}

function difference(found: TeamCard, wanted: Omit<TeamCard, 'format'>): string {
  if (found.teamHash !== wanted.teamHash)
    return found.scenario === wanted.scenario
      ? `with other signals, phases, neighbours, lanes or another pace than ${wanted.scenario} has here`
      : `on another network, ${found.scenario}`;
  if (startOf(found) !== startOf(wanted))
    return `that started from ${startOf(found)}, not from ${startOf(wanted)}`;
  const had = choicesOf(found);
  const [key, value] =
    Object.entries(choicesOf(wanted)).find(([name, each]) => had[name] !== each) ?? [];
  return key
    ? `whose ${key} is ${String(had[key])}, not ${String(value)}`
    : 'with other traffic, other rows or another SUMO';
}

/** Makes a folder this run's, and returns its card as it stands. Only with `overwrite` is another run lost. */
export async function claimFolder(
  folder: string,
  card: Omit<TeamCard, 'format'>,
  overwrite: boolean,
): Promise<TeamCard> {
  const claim = await runs.claimFolder(folder, {
    kind: 'team',
    overwrite,
    readCard: readTeamCard,
    difference: (found) =>
      found.runId === card.runId ? undefined : `a run ${difference(found, card)}`,
  });
  if (claim.resumed) return claim.resumed;
  const fresh = { format: CARD_FORMAT, ...card };
  await claim.start(fresh);
  return fresh;
}
