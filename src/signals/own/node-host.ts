/** The process in which a .js or .ts policy runs. Its arguments are the file and a scratch folder. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { PolicyObject } from './api.ts';
import { bundle, CompileError } from './bundle.ts';
import { answering, failureFrom } from './javascript.ts';
import { CHANNEL_DESCRIPTOR, type Failure, type Loaded, type Reply } from './messages.ts';

type Exports = Readonly<Record<string, unknown>>;
type FileFunction = (path: unknown, ...rest: unknown[]) => unknown;

function pathOf(given: unknown, folder = ''): string | undefined {
  if (given instanceof URL) return fileURLToPath(given);
  return typeof given === 'string' ? resolve(folder, given) : undefined;
}

/** Gives a function that tells the files which were first opened for reading since its last call. */
function watchReads(): () => string[] {
  const seen = new Set<string>();
  const fresh: string[] = [];
  const watch = (owner: object, name: string): void => {
    const functions = owner as Record<string, FileFunction>;
    const original = functions[name] as FileFunction;
    functions[name] = (given, ...rest) => {
      const [flags] = rest;
      const isWriting = name.startsWith('open') && typeof flags === 'string' && flags[0] !== 'r';
      const path = isWriting ? undefined : pathOf(given);
      if (path !== undefined && !seen.has(path)) {
        seen.add(path);
        fresh.push(path);
      }
      return original(given, ...rest);
    };
  };
  for (const name of ['open', 'openSync', 'readFile', 'readFileSync']) watch(fs, name);
  for (const name of ['open', 'readFile']) watch(fs.promises, name);
  syncBuiltinESMExports();
  return () => fresh.splice(0);
}

/** A CommonJS module's exports are the default export of its bundle, and may have a default again. */
function definitionIn(module: Exports): Exports {
  const main = module.default as Exports | undefined;
  const holders = [module, main, main?.default as Exports | undefined];
  const member = (name: string): unknown =>
    holders.map((holder) => holder?.[name]).find((value) => value !== undefined);
  const plain = holders.find((holder: unknown): boolean => typeof holder === 'function');
  const owner = holders.find((holder) => typeof holder?.decide === 'function');
  return {
    decide: plain ?? (owner?.decide as (() => unknown) | undefined)?.bind(owner),
    files: member('files'),
    version: member('version'),
    initialMemory: member('initialMemory'),
  };
}

const [entry = '', scratch = ''] = process.argv.splice(2);
const channel = new Socket({ fd: CHANNEL_DESCRIPTOR });
const send = (message: Loaded | Reply): void => void channel.write(`${JSON.stringify(message)}\n`);
// The policy may have timers or connections of its own, which would keep the process alive.
channel.on('end', () => process.exit(0)).on('error', () => process.exit(0));

async function serve(): Promise<Loaded | Failure> {
  const compiled = join(scratch, 'policy.mjs');
  const imported = await bundle(entry, compiled);
  const takeReads = watchReads();
  const definition = definitionIn((await import(pathToFileURL(compiled).href)) as Exports);
  const { decide, files = [], version, initialMemory } = definition;
  if (decide === undefined)
    return {
      failure:
        'has no function as its default export. Write `export default (situation) => situation.actions[0]`.',
    };
  const listed = [files].flat().map((file) => pathOf(file, dirname(entry)));
  if (!listed.every((path) => path !== undefined))
    return { failure: "exports `files` that are not paths. Write `files = ['weights.json']`." };

  const answer = answering(definition as unknown as PolicyObject<unknown>);
  createInterface({ input: channel }).on('line', (question) => {
    void answer(question).then((reply) => send({ ...reply, read: takeReads() }));
  });
  return {
    imported,
    read: takeReads(),
    listed,
    installed: [scratch],
    version: version === undefined ? null : JSON.stringify(version),
    remembers: initialMemory !== undefined,
  };
}

send(
  await serve().catch((error: unknown) =>
    error instanceof CompileError
      ? { failure: `does not compile: ${error.message}` }
      : failureFrom(error),
  ),
);
// Until it is read, the channel does not tell of its end.
channel.resume();
