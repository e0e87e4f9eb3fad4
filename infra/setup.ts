import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { GreenforkError } from '../src/base/errors.ts';
import { findProgram, runProgram } from '../src/base/programs.ts';
import { findSumo, wheelFolder } from '../src/sumo/installation.ts';
import { findCompiler, prepareToolchain } from '../src/sumo/toolchain.ts';
import { installWithApt, lastLine } from './apt.ts';
import { installAdvice, type Need, WHEEL_VERSION } from './packages.ts';

type Notify = (message: string) => void;

async function unmetNeeds(): Promise<Need[]> {
  const needs: Need[] = [];
  if (findCompiler() === undefined) needs.push('compiler');
  if ((await findSumo())?.libsumo === undefined) needs.push('sumo');
  return needs;
}

/** Unpacks SUMO's own wheel into the cache. It needs pip, and no privileges. */
async function installWheel(notify: Notify): Promise<void> {
  const python = findProgram('python3');
  if (python === undefined) return;
  const folder = wheelFolder();
  const draft = `${folder}.partial`;
  await mkdir(dirname(folder), { recursive: true });
  notify(`Installing SUMO's wheel into ${folder} (once; it can take a minute)`);
  // The pinned version was built for Intel processors only.
  const requirement = process.arch === 'x64' ? `eclipse-sumo==${WHEEL_VERSION}` : 'eclipse-sumo';
  await rm(draft, { recursive: true, force: true });
  const options = ['--no-deps', '--no-compile', '--only-binary', ':all:', '--target', draft];
  const result = await runProgram(python, ['-m', 'pip', 'install', ...options, requirement]);
  if (result.ok) {
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
  } else {
    notify(`pip failed: ${lastLine(result.stderr)}`);
  }
}

/** Makes this machine able to simulate, or says exactly how to. It does nothing that is done. */
export async function setUp(notify: Notify): Promise<void> {
  let needs = await unmetNeeds();
  if (needs.length > 0) {
    await installWithApt(needs, notify);
    if ((await unmetNeeds()).includes('sumo')) await installWheel(notify);
    needs = await unmetNeeds();
  }
  if (needs.length > 0) {
    const names = needs.map((need) => (need === 'sumo' ? 'SUMO with libsumo' : 'a C++ compiler'));
    const message = `Greenfork needs ${names.join(' and ')}, and could not install it here. Run this, then try again:\n  ${installAdvice(needs)}`;
    throw new GreenforkError('setup', message);
  }
  await prepareToolchain(notify);
}
