/** The `--out` folder of a run. Its card is the JSON file that says which run it holds. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { GreenforkError, hasCode, refuse } from './errors.ts';
import { DRAFT_NAME, isSamePlace, namesIn, replaceFile, sync, unlessMissing } from './files.ts';
import { decodeText, parseStored, readJson } from './text.ts';

export type RunKind = 'model' | 'growth' | 'follow' | 'team' | 'search';

export const CARD_FILES = {
  model: 'greenfork.json',
  growth: 'growth.json',
  follow: 'follow.json',
  team: 'agents.json',
  search: 'search.json',
} as const;

export const CHECKPOINT_FILE = 'checkpoint.safetensors';
export const TEAM_WEIGHTS_FILE = 'agents.safetensors';
export const WARM_UP_FILE = 'warm-up.safetensors';
/** In the folder of `train --follow`: the link to the accepted round, and the draft of any link. */
export const ACCEPTED_LINK = 'accepted';
export const NEXT_LINK = '.link';
export const EPOCH_FILE = /^epoch-\d+\.safetensors$/;

/** Every name by which Hugging Face's tools, and this one, take a folder for a model. */
export const MODEL_FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'chat_template.jinja',
  'special_tokens_map.json',
  'generation_config.json',
  'model.safetensors',
  'model.safetensors.index.json',
  'adapter_config.json',
  'adapter_model.safetensors',
] as const;

/** While this file is there, the runs in its folder are partly deleted, whatever their cards say. */
const REPLACING_FILE = '.replacing';

type Name = string | RegExp;

/** All that a run can write, in the order of deleting it: cards go last. */
interface Layout {
  readonly folders?: readonly (readonly [Name, Layout])[];
  readonly files: readonly Name[];
}

const STAGE: Layout = { files: [...MODEL_FILES, CHECKPOINT_FILE, CARD_FILES.model] };
const MODEL: Layout = { folders: [[/^(teacher|sft)$/, STAGE]], files: STAGE.files };

const KINDS: Record<RunKind, Layout & { readonly command: string }> = {
  model: { command: 'train', ...MODEL },
  // A grown folder is also the model folder of its best round.
  growth: {
    command: 'grow',
    folders: [['rounds', { folders: [[/^\d+$/, MODEL]], files: [] }]],
    files: [...STAGE.files, 'growth.svg', CARD_FILES.growth],
  },
  follow: {
    command: 'train --follow',
    folders: [['rounds', { folders: [[/^\d+$/, MODEL]], files: [] }]],
    files: [...STAGE.files, ACCEPTED_LINK, NEXT_LINK, CARD_FILES.follow],
  },
  team: {
    command: 'marl train',
    folders: [
      [/^(untrained|imitation)$/, { files: [TEAM_WEIGHTS_FILE] }],
      ['teacher', STAGE],
    ],
    files: [TEAM_WEIGHTS_FILE, CHECKPOINT_FILE, CARD_FILES.team],
  },
  search: {
    command: 'workflow search',
    folders: [
      ['generator', { files: MODEL_FILES }],
      ['leaders', { files: [/\.workflow$/] }],
    ],
    files: ['best.workflow', 'plain.workflow', EPOCH_FILE, WARM_UP_FILE, CARD_FILES.search],
  },
};

export async function readCardFile<Card>(
  path: string,
  schema: z.ZodType<Card>,
  format: number,
  hint = 'Delete the folder, or choose another --out.',
): Promise<Card | undefined> {
  const bytes = await unlessMissing(readFile(path));
  return (
    bytes && parseStored(decodeText(bytes), schema, format, { what: path, code: 'bad-model', hint })
  );
}

export function writeCardFile(folder: string, kind: RunKind, card: object): Promise<void> {
  return replaceFile(join(folder, CARD_FILES[kind]), `${JSON.stringify(card, null, 2)}\n`);
}

/** A user's own file may have a card's name. It is then whole JSON, without a format. */
function isCard(path: string): boolean {
  if (!existsSync(path) || !statSync(path).isFile()) return false;
  const content = readJson(decodeText(readFileSync(path)), z.unknown());
  return content === undefined || z.object({ format: z.int() }).safeParse(content).success;
}

function kindsIn(folder: string): RunKind[] {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const hasCard = (kind: RunKind): boolean => isCard(join(folder, CARD_FILES[kind]));
  const kinds: RunKind[] = [];
  if (hasCard('growth')) kinds.push('growth');
  else if (hasCard('follow')) kinds.push('follow');
  else if (has(CARD_FILES.model)) kinds.push('model');
  // A team's weights are a policy even without their card.
  if (hasCard('team') || has(TEAM_WEIGHTS_FILE)) kinds.push('team');
  if (hasCard('search')) kinds.push('search');
  return kinds;
}

/**
 * The kind of run that a folder holds, if any. It throws where two policies share the folder, since
 * cards have no dates and those of files do not survive a copy.
 */
export function runKindIn(folder: string): RunKind | undefined {
  if (existsSync(join(folder, REPLACING_FILE))) {
    const message = `The run in ${folder} was being replaced by another. Run that command again.`;
    throw new GreenforkError('bad-model', message);
  }
  const [kind, other] = kindsIn(folder);
  if (kind === undefined || other !== 'team') return kind;
  const { command } = KINDS[kind];
  throw new GreenforkError(
    'bad-model',
    `${folder} holds two models, from \`greenfork ${command}\` and from \`greenfork marl train\`. To use the first, move ${CARD_FILES.team} and ${TEAM_WEIGHTS_FILE} to another folder, which is then the second.`,
  );
}

function matches(name: string, pattern: Name): boolean {
  return typeof pattern === 'string' ? name === pattern : pattern.test(name);
}

/** The paths of a layout that exist, each folder after its content. Links are not followed. */
async function pathsOf(
  folder: string,
  layout: Layout,
): Promise<{ path: string; isFolder: boolean }[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  const found = [];
  for (const [pattern, inner] of layout.folders ?? []) {
    for (const entry of entries) {
      if (!entry.isDirectory() || !matches(entry.name, pattern)) continue;
      const path = join(folder, entry.name);
      // A stage begins with its card, so a folder of that name without one is the user's.
      if (inner === STAGE && !existsSync(join(path, CARD_FILES.model))) continue;
      found.push(...(await pathsOf(path, inner)), { path, isFolder: true });
    }
  }
  for (const pattern of [DRAFT_NAME, ...layout.files]) {
    for (const entry of entries) {
      if (!entry.isDirectory() && matches(entry.name, pattern))
        found.push({ path: join(folder, entry.name), isFolder: false });
    }
  }
  return found;
}

async function filesOf(folder: string, kinds: readonly RunKind[]): Promise<string[]> {
  const paths = await Promise.all(kinds.map((kind) => pathsOf(folder, KINDS[kind])));
  return paths.flat().flatMap(({ path, isFolder }) => (isFolder ? [] : [path]));
}

export interface Run<Card> {
  readonly kind: RunKind;
  /** Undefined for a command that has no such flag. */
  readonly overwrite: boolean | undefined;
  /** The names of the models and policies that it reads. */
  readonly startsFrom?: readonly (string | undefined)[] | undefined;
  readCard(folder: string): Promise<Card | undefined>;
  /** Nothing for this very run. For another, words that follow "the folder holds". */
  difference(found: Card): string | undefined;
  /** Whether this very run goes on despite `overwrite`. By default it starts again. */
  resumesAnyway?(found: Card): boolean;
  /** Whether another run has nothing to lose, so that it is replaced without `overwrite`. */
  isEmpty?(found: Card): boolean;
}

export interface Claim<Card> {
  /** The card of this very run, if it is to go on. */
  readonly resumed: Card | undefined;
  /** Removes what earlier runs left, unless this one goes on, and writes its card. */
  start(card: Card): Promise<void>;
}

async function checkSources(folder: string, run: Run<unknown>): Promise<void> {
  const files = await filesOf(folder, [run.kind, ...kindsIn(folder)]);
  const weights = files.filter((file) =>
    /(model|agents)\.safetensors|config\.json/.test(basename(file)),
  );
  const places = new Set([...files, ...weights.map((file) => dirname(file))]);
  if (run.kind === 'model') places.add(join(folder, 'sft')).add(join(folder, 'teacher'));
  // A policy's name may end in options, as in `team#sample` or `a.workflow#policy=model`.
  const sources = (run.startsFrom ?? []).flatMap((name) =>
    name ? [name, ...name.split(/#(?:policy=)?/).filter(Boolean)] : [],
  );
  for (const source of sources) {
    for (const place of places) {
      if (await isSamePlace(source, place))
        refuse(
          run.kind === 'search'
            ? `--out holds ${source}, which the search would replace. Choose another --out.`
            : '--out holds the model that training starts from, which the run would spoil. Choose another --out.',
        );
    }
  }
}

/** A search keeps the warm-up that it finds, in case it is the same as its own. */
function isReused(path: string, kind: RunKind): boolean {
  return kind === 'search' && basename(path) === WARM_UP_FILE;
}

/** Only a model may start among the user's files, and only it may replace a model from another tool. */
async function checkUserFiles(folder: string, { kind, overwrite }: Run<unknown>): Promise<void> {
  const kinds = kindsIn(folder);
  const earlier = await filesOf(folder, kinds);
  const candidates =
    kinds.length > 0 || kind === 'model'
      ? await filesOf(folder, [kind])
      : (await namesIn(folder)).map((name) => join(folder, name));
  const inTheWay = candidates.filter(
    (path) => !earlier.includes(path) && !basename(path).startsWith('.') && !isReused(path, kind),
  );
  if (inTheWay.length === 0) return;
  if (kind !== 'model') refuse(`${folder} holds other files. Give --out a new or empty folder.`);
  if (!overwrite)
    refuse(
      `${folder} holds files that the model would replace. Choose another --out, or pass --overwrite.`,
    );
}

async function replaceRuns(folder: string, kind: RunKind, card: object): Promise<void> {
  const marker = join(folder, REPLACING_FILE);
  const earlier = kindsIn(folder);
  // A model that was trained into a grown folder may have an SFT stage.
  if (earlier.includes('growth') && existsSync(join(folder, CARD_FILES.model)))
    earlier.unshift('model');
  if (earlier.length > 0) await replaceFile(marker, '');
  for (const each of earlier) {
    for (const { path, isFolder } of await pathsOf(folder, KINDS[each])) {
      if (!isFolder && !isReused(path, kind)) await rm(path, { force: true });
      if (isFolder && (await namesIn(path)).length === 0) await rmdir(path);
    }
  }
  await writeCardFile(folder, kind, card);
  await rm(marker, { force: true });
  await sync(folder);
}

/** Refuses a folder that is not this run's to take. Nothing in it changes until `start`. */
export async function claimFolder<Card extends object>(
  folder: string,
  run: Run<Card>,
): Promise<Claim<Card>> {
  const { kind, overwrite } = run;
  const holds = (what: string): never =>
    refuse(
      `${folder} holds ${what}. Choose another --out${overwrite === undefined ? '; to go on from a model, name it with --from' : ', or pass --overwrite'}.`,
    );
  const fresh = { resumed: undefined, start: (card: Card) => replaceRuns(folder, kind, card) };
  await checkSources(folder, run);
  if (existsSync(join(folder, REPLACING_FILE))) return fresh;

  const other = kindsIn(folder).find((each) => each !== kind);
  if (other && !overwrite) holds(`another run, of \`greenfork ${KINDS[other].command}\``);
  await checkUserFiles(folder, run);
  if (other) return fresh;

  const found = await run.readCard(folder).catch((error: unknown) => {
    if (overwrite && hasCode(error, 'bad-model')) return undefined;
    throw error;
  });
  if (!found)
    return overwrite || kindsIn(folder).length === 0 ? fresh : holds('a model without its card');
  const difference = run.difference(found);
  if (difference !== undefined)
    return overwrite || run.isEmpty?.(found) ? fresh : holds(difference);
  if (overwrite && !run.resumesAnyway?.(found)) return fresh;
  return { resumed: found, start: (card) => writeCardFile(folder, kind, card) };
}
