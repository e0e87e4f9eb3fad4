import { createHash } from 'node:crypto';
import { createReadStream, existsSync, renameSync } from 'node:fs';
import { readFile, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ListFileEntry, listFiles, modelInfo } from '@huggingface/hub';
import { sumBy } from 'es-toolkit';
import { GreenforkError, messageOf, systemCode } from '../../../base/errors.ts';
import { fetchOutside } from '../../../base/fetch.ts';
import { draftIn, replaceFile, unlessMissing } from '../../../base/files.ts';
import { cachePath } from '../../../base/paths.ts';
import type { OnProgress } from '../../../base/process-pool.ts';
import { onExit } from '../../../base/scratch.ts';
import { makeFolder, writeStream } from '../../../base/write.ts';
import { weightFilesOf } from './checkpoint.ts';
import {
  DESCRIPTION_FILES,
  filesInFolder,
  type ModelFiles,
  SHARD_INDEX_FILE,
  WEIGHTS_FILE,
} from './model-files.ts';

const DEFAULT_HUB = 'https://huggingface.co';
const STALL_MS = 120_000;
const COMMIT = /^[\da-f]{40}$/;
const HUB_ID = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;

/** Written last, so it marks a whole download. */
const COMPLETE_FILE = '.complete';

export interface HubModel {
  readonly id: string;
  readonly revision: string;
}

export interface Download {
  /** Sees the files beside the weights first, and throws if the weights are not worth fetching. */
  readonly check: (files: ModelFiles) => void | Promise<void>;
  /** Runs the download of the weights, and may show its progress. */
  readonly watch: (work: (onProgress: OnProgress) => Promise<void>) => Promise<void>;
}

/** `OWNER/NAME` or `OWNER/NAME@REVISION`. */
export function parseHubId(text: string): HubModel | undefined {
  const [, id, revision = 'main'] = HUB_ID.exec(text) ?? [];
  return id === undefined ? undefined : { id, revision };
}

function hubUrl(): string {
  return (process.env.HF_ENDPOINT || DEFAULT_HUB).replace(/\/+$/, '');
}

/** With the token that the Hub's own tools use, if there is one. */
async function hubFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const home = process.env.HF_HOME || join(homedir(), '.cache', 'huggingface');
  const token =
    process.env.HF_TOKEN || (await unlessMissing(readFile(join(home, 'token'), 'utf8')));
  const headers = new Headers(init.headers);
  if (token) headers.set('authorization', `Bearer ${token.trim()}`);
  return fetchOutside(url, { signal: AbortSignal.timeout(STALL_MS), ...init, headers });
}

function failure({ id, revision }: HubModel, error: unknown): unknown {
  if (error instanceof GreenforkError || systemCode(error)) return error;
  const { statusCode, cause = error } = error as { statusCode?: number; cause?: unknown };
  const message = [401, 403, 404].includes(statusCode ?? 0)
    ? `There is no folder ${id}, and the Hugging Face Hub has no such model at ${revision} or refuses it (${statusCode ?? ''}). Check the name; a gated or private model needs HF_TOKEN.`
    : `${id} could not be fetched from ${hubUrl()} (${statusCode ?? messageOf(cause)}). Run the same command to go on, or give a folder that holds the model.`;
  return new GreenforkError('bad-model', message);
}

/** As the Hub lists it: SHA-256 for a large file, and Git's id for a small one. */
async function isIntact(path: string, { lfs, oid, size }: ListFileEntry): Promise<boolean> {
  const hash = lfs ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  for await (const bytes of createReadStream(path)) hash.update(bytes as Buffer);
  return hash.digest('hex') === (lfs?.oid ?? oid);
}

/** Goes on from what a stopped download left. */
async function fetchFile(
  url: string,
  folder: string,
  entry: ListFileEntry,
  onBytes: (count: number) => void,
): Promise<void> {
  const path = join(folder, entry.path);
  if (existsSync(path)) {
    onBytes(entry.size);
    return;
  }
  const partial = `${path}.partial`;
  const draft = draftIn(folder);
  // Taking the partial file by its name keeps two processes from writing to it.
  await unlessMissing(rename(partial, draft));
  const leave = (): void => {
    if (existsSync(draft)) renameSync(draft, partial);
  };
  const stalled = new AbortController();
  const watchdog = setTimeout(() => stalled.abort(new Error('it stopped answering')), STALL_MS);
  const forgetExit = onExit(leave);
  try {
    const held = (await unlessMissing(stat(draft)))?.size ?? 0;
    const headers: Record<string, string> =
      held > 0 && held < entry.size ? { range: `bytes=${held}-` } : {};
    const { ok, status, body } = await hubFetch(url, { headers, signal: stalled.signal });
    if (!ok || !body) throw Object.assign(new Error(url), { statusCode: status });
    if (status === 206) onBytes(held);
    async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        watchdog.refresh();
        onBytes(chunk.length);
        yield chunk;
      }
    }
    await writeStream(draft, counted(body), status === 206 ? 'a' : 'w');
    if (!(await isIntact(draft, entry))) {
      await rm(draft);
      throw new Error(`${entry.path} arrived damaged`);
    }
    await rename(draft, path);
  } finally {
    clearTimeout(watchdog);
    forgetExit();
    leave();
  }
}

async function fetchCommit(
  { id, revision }: HubModel,
  files: ModelFiles,
  download: Download,
): Promise<void> {
  const listed = new Map<string, ListFileEntry>();
  for await (const entry of listFiles({ repo: id, revision, hubUrl: hubUrl(), fetch: hubFetch }))
    listed.set(entry.path, entry);
  const fetchAll = async (names: readonly string[], onProgress?: OnProgress): Promise<void> => {
    const entries = names.flatMap((name) => listed.get(name) ?? []);
    const total = sumBy(entries, ({ size }) => size);
    let done = 0;
    for (const entry of entries) {
      const url = `${hubUrl()}/${id}/resolve/${revision}/${encodeURIComponent(entry.path)}`;
      await fetchFile(url, files.label, entry, (count) => {
        done += count;
        onProgress?.(done / total);
      });
    }
  };
  if (!listed.has('config.json') || !(listed.has(WEIGHTS_FILE) || listed.has(SHARD_INDEX_FILE))) {
    const message = `${id} is not a whole model with safetensors weights. Choose one that is; give an adapter as a folder.`;
    throw new GreenforkError('bad-model', message);
  }
  await makeFolder(files.label);
  await fetchAll([...DESCRIPTION_FILES, SHARD_INDEX_FILE]);
  await download.check({ ...files, label: id });
  const weights = listed.has(WEIGHTS_FILE) ? [WEIGHTS_FILE] : weightFilesOf(files);
  await download.watch((onProgress) => fetchAll(weights, onProgress));
  await replaceFile(join(files.label, COMPLETE_FILE), '');
}

/**
 * A model's files in the cache, fetched if they are not there. A branch stays at the commit that it
 * had when it was first fetched, so that a command keeps its meaning and needs no network again.
 */
export async function fetchModel(
  model: HubModel,
  download: Download,
): Promise<{ files: ModelFiles; commit: string }> {
  const root = cachePath('models', model.id);
  const reference = join(root, 'refs', model.revision);
  try {
    let commit = COMMIT.test(model.revision)
      ? model.revision
      : await unlessMissing(readFile(reference, 'utf8'));
    if (commit === undefined) {
      const request = {
        name: model.id,
        revision: model.revision,
        hubUrl: hubUrl(),
        fetch: hubFetch,
      };
      commit = (await modelInfo({ ...request, additionalFields: ['sha'] })).sha;
      if (!COMMIT.test(commit)) throw new Error('it names no commit');
      await replaceFile(reference, commit);
    }
    const folder = join(root, commit);
    const files = filesInFolder(folder, `Delete ${folder}, and it is fetched again.`);
    if (!existsSync(join(folder, COMPLETE_FILE)))
      await fetchCommit({ ...model, revision: commit }, files, download);
    return { files, commit };
  } catch (error) {
    throw failure(model, error);
  }
}
