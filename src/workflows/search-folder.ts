import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { pooledEntry } from '../../schemas/workflows.ts';
import { GreenforkError } from '../base/errors.ts';
import { namesIn } from '../base/files.ts';
import {
  CARD_FILES,
  claimFolder,
  EPOCH_FILE,
  readCardFile,
  WARM_UP_FILE,
  writeCardFile,
} from '../base/run-folder.ts';
import type { Arrays } from '../learning/nn/files/safetensors.ts';
import { readCheckpoint, writeCheckpoint } from '../learning/train/checkpoint.ts';

const CARD_FORMAT = 1;

/** What a search leaves in its folder when it ends. */
export const RESULTS = {
  best: 'best.workflow',
  plain: 'plain.workflow',
  leaders: 'leaders',
  generator: 'generator',
} as const;

const epochReport = z.object({
  epoch: z.int(),
  mode: pooledEntry.shape.mode,
  generations: z.int(),
  evaluations: z.int(),
  failureRate: z.number(),
  negativeShare: z.number(),
  meanScore: z.number(),
  bestScore: z.number(),
  /** Absent where nothing learned. */
  ppo: z.record(z.string(), z.number()).optional(),
});
export type EpochReport = z.infer<typeof epochReport>;

const searchCard = z.object({
  format: z.int(),
  /** Of its rows in the store. Servers and devices differ, so two searches with the same settings are kept apart. */
  searchId: z.string(),
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  epochs: z.array(epochReport),
  /** Each time that the leaders drove: after which epoch, and the ids of those episodes. */
  growths: z.array(z.object({ epoch: z.int(), episodes: z.array(z.string()) })).default([]),
  entries: z.int(),
  /** Those of the last epoch, until the log is known to have them. */
  unsent: z.array(pooledEntry),
});
export type SearchCard = z.infer<typeof searchCard>;

export function readCard(folder: string): Promise<SearchCard | undefined> {
  return readCardFile(join(folder, CARD_FILES.search), searchCard, CARD_FORMAT);
}

function difference(
  found: SearchCard['settings'],
  wanted: SearchCard['settings'],
): string | undefined {
  const key = Object.keys({ ...wanted, ...found }).find((name) => found[name] !== wanted[name]);
  if (key === undefined) return undefined;
  return `a search whose ${key} is ${String(found[key] ?? 'unset')}, not ${String(wanted[key] ?? 'unset')}`;
}

/** The folder of one search. Replacing its card is what commits an epoch. */
export class SearchFolder {
  private constructor(
    readonly path: string,
    private current: SearchCard,
  ) {}

  /** Only with `overwrite` is another search lost. Its warm-up is kept, in case it is the same. */
  static async claim(
    path: string,
    settings: SearchCard['settings'],
    overwrite: boolean,
    startsFrom: readonly (string | undefined)[] = [],
  ): Promise<SearchFolder> {
    const claim = await claimFolder(path, {
      kind: 'search',
      overwrite,
      // For an adapter, `model` is the model under it.
      startsFrom: [...startsFrom, settings.model?.toString()],
      readCard,
      difference: (found) => difference(found.settings, settings),
    });
    if (claim.resumed) return new SearchFolder(path, claim.resumed);
    const card = {
      format: CARD_FORMAT,
      searchId: randomUUID(),
      settings,
      epochs: [],
      growths: [],
      entries: 0,
      unsent: [],
    };
    await claim.start(card);
    return new SearchFolder(path, card);
  }

  get card(): SearchCard {
    return this.current;
  }

  get warmUpPath(): string {
    return join(this.path, WARM_UP_FILE);
  }

  /** The generator after the last epoch, if there has been one. */
  checkpoint(): { arrays: Arrays; updates: number } | undefined {
    const { epochs, searchId } = this.current;
    if (epochs.length === 0) return undefined;
    const path = join(this.path, checkpointName(this.current));
    const saved = readCheckpoint(path, searchId);
    if (saved) return { arrays: saved.arrays, updates: saved.progress.updates };
    throw new GreenforkError(
      'bad-model',
      `${path} is missing, or of another search. Restore it, or start again with --overwrite.`,
    );
  }

  async commit(
    changes: Partial<SearchCard>,
    generator?: { arrays: Arrays; updates: number },
  ): Promise<void> {
    const card = { ...this.current, ...changes };
    if (generator) {
      const progress = {
        runId: card.searchId,
        step: card.epochs.length,
        updates: generator.updates,
        tokens: 0,
        rewardParts: {},
      };
      await writeCheckpoint(join(this.path, checkpointName(card)), generator.arrays, progress);
    }
    await writeCardFile(this.path, 'search', card);
    this.current = card;
    for (const name of await namesIn(this.path))
      if (EPOCH_FILE.test(name) && name !== checkpointName(card))
        await rm(join(this.path, name), { force: true });
  }
}

function checkpointName({ epochs }: SearchCard): string {
  return `epoch-${epochs.length}.safetensors`;
}
