/**
 * The `--out` folder of `train --follow`. Each candidate is trained in `rounds/N`. The link `accepted`
 * names one of those, and the model's files are links through it, so one rename changes them all.
 */
import { randomUUID } from 'node:crypto';
import { rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { verdict } from '../../schemas/models.ts';
import { namesIn, removeDrafts, sync } from '../../src/base/files.ts';
import { contentId } from '../../src/base/hash.ts';
import {
  ACCEPTED_LINK,
  CARD_FILES,
  MODEL_FILES,
  NEXT_LINK,
  readCardFile,
  writeCardFile,
} from '../../src/base/run-folder.ts';

const FOLLOW_FORMAT = 1;
const ROUNDS = 'rounds';

/** A round, and the version of each of the run's datasets that it learns from. */
const round = z.object({ number: z.int(), versions: z.array(z.int()), rows: z.int() });
export type Round = z.infer<typeof round>;

const followCard = z.object({
  format: z.int(),
  /** Tells this run's tags and records from those of any other. */
  id: z.string(),
  settingsId: z.string(),
  datasets: z.array(z.string()),
  /** In ISO 8601. */
  began: z.string(),
  /** The last round to have its verdict. */
  last: round.optional(),
  /** The round under way. Once it has a verdict, it only remains to act on that. */
  current: round.extend({ verdict: verdict.optional() }).optional(),
  accepted: round.extend({ verdict }).optional(),
});
export type FollowCard = z.infer<typeof followCard>;

export function newCard(datasets: readonly string[], settingsId: string): FollowCard {
  const began = new Date().toISOString();
  const id = contentId(randomUUID()).slice(0, 8);
  return { format: FOLLOW_FORMAT, id, settingsId, datasets: [...datasets], began };
}

export function readFollowCard(out: string): Promise<FollowCard | undefined> {
  return readCardFile(join(out, CARD_FILES.follow), followCard, FOLLOW_FORMAT);
}

export function writeFollowCard(out: string, card: FollowCard): Promise<void> {
  return writeCardFile(out, 'follow', card);
}

export function folderOfRound(out: string, { number }: Round): string {
  return join(out, ROUNDS, String(number));
}

/** The rounds whose models and versions are still needed. */
export function roundsInUse({ accepted, current }: FollowCard): Round[] {
  return [accepted, current].filter((model) => model !== undefined);
}

async function replaceLink(out: string, name: string, target: string): Promise<void> {
  const draft = join(out, NEXT_LINK);
  await rm(draft, { force: true });
  await symlink(target, draft);
  await rename(draft, join(out, name));
  await sync(out);
}

/** Makes a round's model the one that `out` holds. The links are relative, so the folder can be moved. */
export async function publishRound(out: string, accepted: Round): Promise<void> {
  const present = await namesIn(out);
  const made = await namesIn(folderOfRound(out, accepted));
  for (const name of [...MODEL_FILES, CARD_FILES.model])
    if (made.includes(name) && !present.includes(name))
      await replaceLink(out, name, join(ACCEPTED_LINK, name));
  await replaceLink(out, ACCEPTED_LINK, folderOfRound('.', accepted));
}

/** Deletes the candidates that lost or were succeeded, and what a crash left half written. */
export async function removeOldRounds(out: string, card: FollowCard): Promise<void> {
  const kept = roundsInUse(card).map(({ number }) => String(number));
  for (const name of await namesIn(join(out, ROUNDS)))
    if (/^\d+$/.test(name) && !kept.includes(name))
      await rm(join(out, ROUNDS, name), { recursive: true, force: true });
  await removeDrafts(out, Infinity);
}
