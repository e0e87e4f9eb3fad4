import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { once } from 'es-toolkit';
import type { Random } from '../../src/base/random.ts';
import { closeIdleDatabases } from '../../src/store/duckdb.ts';
import { Folder } from './memory-disk.ts';
import { mount } from './mounts.ts';
import { interceptDuckdb } from './remembering-duckdb.ts';

export const TICK_MS = 1000;

/** Near the true time, since a real server refuses requests that are signed with another. */
const START = Date.now();
let now = START;

/** The simulated clock moves only by this. */
export function tick() {
  now += TICK_MS;
}

const scratch = new Folder();
const scratchPath = once(() => {
  interceptDuckdb();
  // The log hashes on another thread, and waking that takes longer than a small segment does.
  crypto.subtle.digest = async (algorithm, data) => {
    const hash = crypto.createHash(algorithm as string).update(data as Buffer);
    return Uint8Array.from(hash.digest()).buffer;
  };
  return mount({ root: scratch });
});

function uuidFrom(random: Random) {
  const word = () => (2 ** 32 * (1 + random())).toString(16).slice(1, 9);
  const digits = word() + word() + word() + word();
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') as crypto.UUID;
}

/** Runs `work` with seeded ids, a simulated clock, and an empty temporary folder in memory. */
export async function onSimulatedMachine(random: Random, work: () => Promise<void>) {
  const real = { now: Date.now, randomUUID: crypto.randomUUID, TMPDIR: process.env.TMPDIR };
  process.env.TMPDIR = scratchPath();
  now = START;
  Date.now = () => now;
  crypto.randomUUID = () => uuidFrom(random);
  syncBuiltinESMExports();
  try {
    await work();
  } finally {
    closeIdleDatabases();
    scratch.names.clear();
    scratch.sync();
    Date.now = real.now;
    crypto.randomUUID = real.randomUUID;
    syncBuiltinESMExports();
    if (real.TMPDIR === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = real.TMPDIR;
  }
}
