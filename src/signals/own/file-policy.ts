/** A policy in a .js, .ts or .py file, which runs in a process of its own. */
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { MAX_BLOB_BYTES } from '../../../schemas/blobs.ts';
import { changedInUse, GreenforkError, refuse } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { packagePath } from '../../base/paths.ts';
import { findProgram } from '../../base/programs.ts';
import { removeFolder, scratchFolder } from '../../base/scratch.ts';
import type { Policy } from '../control/policy.ts';
import {
  contentsOf,
  keptFilesOf,
  type Origin,
  type PolicyContents,
  usersFiles,
} from './contents.ts';
import { HostProcess } from './host-process.ts';
import type { Reply } from './messages.ts';
import { ownPolicy, policyFault } from './own-policy.ts';

export const FILE_ID_PREFIX = 'code:';

type Language = PolicyContents['language'];

export interface PolicyFile {
  readonly path: string;
  readonly language: Language;
  /** What messages call it. */
  readonly name: string;
}

export interface Caller {
  /** Told what the policy prints, and warnings about it. */
  readonly notify: (message: string) => void;
  /** Ends the policy's process. */
  readonly signal: AbortSignal;
}

/** The policy file that a name stands for, if it has the extension of one. */
export function policyFileNamed(name: string): PolicyFile | undefined {
  const language = /\.(?:[cm](?=[jt]s))?(js|ts|py)$/.exec(name)?.[1] as Language | undefined;
  return language && { path: name, language, name };
}

function hostCommand({ language, name }: PolicyFile, entry: string, scratch: string): string[] {
  if (language !== 'py') {
    const host = packagePath('dist', 'cli', 'policy-host.js');
    return [process.execPath, '--enable-source-maps', host, entry, scratch];
  }
  const wanted = process.env.GREENFORK_PYTHON || 'python3';
  const python = findProgram(wanted);
  if (python) return [python, '-u', packagePath('src', 'signals', 'own', 'python_host.py'), entry];
  const message = `${name} needs Python, and there is no program ${wanted}. Activate your environment, or set GREENFORK_PYTHON to its python.`;
  throw new GreenforkError('setup', message);
}

/** A process that has loaded the policy. */
interface Running {
  readonly host: HostProcess;
  readonly origin: Origin;
  readonly contents: PolicyContents;
  readonly remembers: boolean;
}

async function start(file: PolicyFile, { notify, signal }: Caller): Promise<Running> {
  signal.throwIfAborted();
  const { path, name, language } = file;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    refuse(`There is no policy file ${name}. Check the path, which starts from ${process.cwd()}.`);
  const entry = realpathSync(path);
  const scratch = scratchFolder();
  const startedAt = Date.now();
  let host: HostProcess | undefined;
  try {
    const onOutput = (line: string): void => notify(`${name}: ${line}`);
    host = new HostProcess(hostCommand(file, entry, scratch), onOutput, signal);
    const loaded = await host.loaded;
    if ('failure' in loaded) throw policyFault(`While loading, ${name} ${loaded.failure}`);
    const origin = { entry, installed: loaded.installed, startedAt };
    const contents = await contentsOf(name, language, loaded, origin);
    return { host, origin, contents, remembers: loaded.remembers };
  } catch (error) {
    await host?.end();
    throw error;
  } finally {
    removeFolder(scratch);
  }
}

function keptFiles(name: string, { origin, contents }: Running): Buffer[] {
  return [...keptFilesOf(contents, origin.entry)].map(([path, hash]) => {
    if (statSync(path).size > MAX_BLOB_BYTES)
      throw policyFault(
        `A store keeps the files that ${name} lists, and ${path} is over the limit of ${MAX_BLOB_BYTES / 2 ** 20} MiB. Leave it out of the list, and give the policy a version that changes with it.`,
      );
    const bytes = readFileSync(path);
    if (sha256(bytes) !== hash) throw changedInUse(name);
    return bytes;
  });
}

/** The id is fixed by the time that `decide` runs, so a file that it reads only then has no part in it. */
function unlistedFiles(read: readonly string[], { origin, contents }: Running): string[] {
  // This runs at each decision, and most read nothing.
  if (read.length === 0) return [];
  const kept = keptFilesOf(contents, origin.entry);
  return usersFiles(read, origin).filter((path) => !kept.has(path));
}

/** Runs the file's top level, to learn what it consists of. After `close` it runs that again when it is asked. */
export async function loadPolicyFile(file: PolicyFile, caller: Caller): Promise<Policy> {
  const { name, language } = file;
  const first = await start(file, caller);
  const index = JSON.stringify(first.contents);
  let running: Promise<Running> | undefined = Promise.resolve(first);

  const restart = async (): Promise<Running> => {
    const again = await start(file, caller);
    if (JSON.stringify(again.contents) === index) return again;
    await again.host.end();
    throw changedInUse(name);
  };
  const ask = async (question: string): Promise<Reply> => {
    const current = await (running ??= restart());
    const reply = await current.host.ask(question);
    const [unlisted] = 'failure' in reply ? [] : unlistedFiles(reply.read ?? [], current);
    if (unlisted !== undefined)
      caller.notify(
        `${name} reads ${unlisted} only when it decides, so that file is no part of its id, and results are reused after it changes. List it in ${language === 'py' ? 'FILES' : '`files`'}.`,
      );
    return reply;
  };
  const code = { name, id: FILE_ID_PREFIX + sha256(index), remembers: first.remembers, ask };
  return {
    ...ownPolicy(code, caller.notify),
    blobs: () => [Buffer.from(index), ...keptFiles(name, first)],
    async close() {
      const closing = running;
      running = undefined;
      // One that failed to start has ended already.
      await (await closing?.catch(() => undefined))?.host.end();
    },
  };
}
