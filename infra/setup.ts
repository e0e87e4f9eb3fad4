import { existsSync } from 'node:fs';
import { GreenforkError } from '../src/base/errors.ts';
import { findCompiler, runProgram } from '../src/base/programs.ts';
import {
  chosenSumo,
  DEFAULT_RELEASE,
  findVersion,
  type SumoInstallation,
  wheelFolder,
} from '../src/sumo/simulator/installation.ts';
import { type Caller, obtainSumo } from '../src/sumo/simulator/releases.ts';
import { type Toolchain, toolchainOf } from '../src/sumo/simulator/toolchain.ts';
import { installWithApt } from './apt.ts';
import { installAdvice, type Need } from './packages.ts';

/** The system's packages that SUMO's wheel and the exact back end lack. */
async function unmetNeeds(): Promise<Need[]> {
  const needs: Need[] = findCompiler() === undefined ? ['compiler'] : [];
  if ((await chosenSumo()) ?? (await findVersion(DEFAULT_RELEASE))) return needs;
  if (existsSync(wheelFolder(DEFAULT_RELEASE))) needs.push('libraries');
  else if (!(await runProgram('python3', ['-m', 'pip', '--version'])).ok) needs.push('pip');
  return needs;
}

/** The system's own SUMO is the last resort, for a machine that no wheel reaches or fits. */
async function obtainAnySumo(caller: Caller): Promise<SumoInstallation> {
  try {
    return await obtainSumo(caller);
  } catch (error) {
    if (!(error instanceof GreenforkError)) throw error;
    if (await installWithApt(['sumo'], caller.notify)) return obtainSumo(caller);
    const needs = await unmetNeeds();
    // Its last line advises this very set-up.
    const cause = error.message.slice(0, error.message.lastIndexOf('\n'));
    const cure =
      needs.length > 0
        ? `Run this, then try again:\n  ${installAdvice(needs)}`
        : 'Or install SUMO in another way, and set SUMO_HOME to it.';
    throw new GreenforkError('setup', `${cause}\n${cure}`);
  }
}

/**
 * Makes this machine able to simulate, with the exact back end if it can, or says exactly how to.
 * It does nothing that is done.
 */
export async function setUp(caller: Caller): Promise<Toolchain> {
  await installWithApt(await unmetNeeds(), caller.notify);
  const sumo = await obtainAnySumo(caller);
  const needs = await unmetNeeds();
  if (needs.length > 0)
    caller.notify(`To complete the set-up, run this:\n  ${installAdvice(needs)}`);
  return toolchainOf(sumo, caller.notify);
}
