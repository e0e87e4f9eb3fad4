import { existsSync } from 'node:fs';
import { GreenforkError } from '../src/base/errors.ts';
import { DEFAULT_RELEASE, findSumo, wheelFolder } from '../src/sumo/simulator/installation.ts';
import { findCompiler, prepareToolchain, type Toolchain } from '../src/sumo/simulator/toolchain.ts';
import { installWithApt } from './apt.ts';
import { installAdvice, type Need } from './packages.ts';
import { installWheel } from './wheel.ts';

/** What the exact back end lacks. */
async function unmetNeeds(): Promise<Need[]> {
  const needs: Need[] = [];
  if (findCompiler() === undefined) needs.push('compiler');
  if ((await findSumo())?.libsumo === undefined) needs.push('sumo');
  return needs;
}

/**
 * Makes this machine able to simulate, with the exact back end if it can, or says exactly how to.
 * It does nothing that is done.
 */
export async function setUp(notify: (message: string) => void): Promise<Toolchain> {
  if (!process.env.SUMO_HOME && !existsSync(wheelFolder()))
    await installWheel(DEFAULT_RELEASE, wheelFolder(), notify);
  let needs = await unmetNeeds();
  if (needs.length > 0) {
    await installWithApt(needs, notify);
    needs = await unmetNeeds();
  }
  if ((await findSumo()) === undefined) {
    const message = `Greenfork needs SUMO, and could not install it here. Run this, then try again:\n  ${installAdvice(needs)}`;
    throw new GreenforkError('setup', message);
  }
  if (needs.length > 0) notify(`For exact labels, run this:\n  ${installAdvice(needs)}`);
  return prepareToolchain(notify);
}
