import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Mutex } from 'es-toolkit';
import { GreenforkError, hasCode, systemCode, withHint } from '../../base/errors.ts';
import { draftIn, removeDrafts } from '../../base/files.ts';
import { pip } from '../../base/pip.ts';
import { onExit, removeFolder } from '../../base/scratch.ts';
import { makeFolder } from '../../base/write.ts';
import { addGraphicsStubs } from './graphics-stubs.ts';
import {
  cachedProgram,
  chosenSumo,
  DEFAULT_RELEASE,
  findSumo,
  findVersion,
  inspect,
  isOlder,
  isRelease,
  OLDEST_RELEASE,
  type SumoInstallation,
  wheelFolder,
} from './installation.ts';

export const SUMO_PACKAGE = 'eclipse-sumo';

/** From this release on, a second wheel holds data and libraries. The first accepts any later one. */
const FIRST_WITH_DATA_WHEEL = '1.26.0';

/** No installation takes this long, so an older draft is from a process that was killed. */
const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

/** Whoever waits for a SUMO: is told of a download, and may cancel it. */
export interface Caller {
  readonly notify: (message: string) => void;
  readonly signal?: AbortSignal | undefined;
}

/** Calls that need a release at the same time download it once. */
const installing = new Mutex();

/** The folder appears whole or not at all. Of processes that race, the first to finish wins. */
async function unpack(release: string, { notify, signal }: Caller): Promise<void> {
  const folder = wheelFolder(release);
  notify(`Installing SUMO ${release} into ${folder} (once; about 500 MB)`);
  await removeDrafts(dirname(folder), Date.now() - ABANDONED_AFTER_MS);
  const draft = draftIn(dirname(folder));
  const target = join(draft, 'packages');
  const requirements = [`${SUMO_PACKAGE}==${release}`];
  if (!isOlder(release, FIRST_WITH_DATA_WHEEL)) requirements.push(`sumo-data==${release}`);
  const options = ['--no-deps', '--no-compile', '--no-user', '--target', target];
  const forget = onExit(() => removeFolder(draft));
  try {
    await makeFolder(draft);
    // pip leaves its temporary files behind when it is stopped, so they go into the draft.
    const run = { cwd: draft, env: { TMPDIR: draft }, signal };
    await pip(`SUMO ${release}`, ['install', ...options, ...requirements], run);
    await rename(target, folder);
  } catch (error) {
    signal?.throwIfAborted();
    if (!existsSync(folder)) throw error;
  } finally {
    forget();
    removeFolder(draft);
  }
}

/** SUMO's own wheel of a release, from the cache or else through pip. It needs no privileges. */
export async function installRelease(release: string, caller: Caller): Promise<SumoInstallation> {
  if (!isRelease(release)) {
    const message = `Only releases from ${OLDEST_RELEASE} on can be installed.`;
    throw new GreenforkError('setup', message);
  }
  const folder = wheelFolder(release);
  await installing.acquire();
  try {
    if (!existsSync(folder)) await unpack(release, caller);
    await addGraphicsStubs(folder);
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    const message = `SUMO ${release} could not be installed: ${withHint(error)} GREENFORK_CACHE chooses the folder.`;
    throw new GreenforkError('setup', message);
  } finally {
    installing.release();
  }
  const found = await inspect(cachedProgram(release));
  if (typeof found !== 'string' && found.version === release) return found;
  const fault = typeof found === 'string' ? found : `it calls itself ${found.version}`;
  const cure = fault.includes('while loading shared')
    ? 'Run `greenfork doctor --fix`: it installs the libraries, or prints the command.'
    : `Delete ${folder}, and it is installed again.`;
  throw new GreenforkError('setup', `SUMO ${release} is installed, but ${fault}. ${cure}`);
}

/** A SUMO of one version, installed if need be. */
export async function obtainVersion(version: string, caller: Caller): Promise<SumoInstallation> {
  const found = await findVersion(version);
  if (found?.libsumo) return found;
  try {
    return await installRelease(version, caller);
  } catch (error) {
    if (found && hasCode(error, 'setup')) return found;
    throw error;
  }
}

/** By the folder that could not be filled. Each step of a command must then use the same SUMO. */
const substitutes = new Map<string, SumoInstallation>();

/**
 * The SUMO for new work: the one in `SUMO_HOME`, or else the default release. Where that cannot be
 * installed, it says so and takes the one on the path.
 */
export async function obtainSumo(caller: Caller): Promise<SumoInstallation> {
  const folder = wheelFolder(DEFAULT_RELEASE);
  const known = (await chosenSumo()) ?? substitutes.get(folder);
  if (known) return known;
  try {
    return await obtainVersion(DEFAULT_RELEASE, caller);
  } catch (error) {
    if (!hasCode(error, 'setup')) throw error;
    const other = await findSumo();
    if (other === undefined) {
      const message = `${error.message}\nNo other SUMO was found. Run \`greenfork doctor --fix\`, or set SUMO_HOME to one.`;
      throw new GreenforkError('setup', message);
    }
    const home = dirname(dirname(other.program));
    caller.notify(
      `${error.message}\nUsing SUMO ${other.version} instead, whose results differ. To choose it for good, set SUMO_HOME to ${home}.`,
    );
    substitutes.set(folder, other);
    return other;
  }
}
