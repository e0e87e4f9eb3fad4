import { existsSync } from 'node:fs';
import { messageOf } from '../src/base/errors.ts';
import { brokerCommand } from '../src/base/paths.ts';
import { findCompiler } from '../src/base/programs.ts';
import {
  chosenSumo,
  DEFAULT_RELEASE,
  findSumo,
  type SumoInstallation,
} from '../src/sumo/simulator/installation.ts';
import { helperPath } from '../src/sumo/simulator/toolchain.ts';
import { jarsFolder, usableJava } from './kafka/installation.ts';
import { installAdvice, type Need } from './packages.ts';

const MIN_NODE = '20.19';

export interface Check {
  readonly name: string;
  readonly present: boolean;
  /** Whether `demo` cannot run without it. */
  readonly required: boolean;
  /** What was found, or how to get it. */
  readonly detail: string;
  readonly adds: string;
}

function check(
  name: string,
  found: string | undefined,
  hint: string,
  adds: string,
  required = true,
): Check {
  return { name, present: found !== undefined, required, detail: found ?? hint, adds };
}

async function libraryCheck(
  name: string,
  adds: string,
  load: () => Promise<string>,
): Promise<Check> {
  try {
    return check(name, await load(), '', adds);
  } catch (error) {
    return check(
      name,
      undefined,
      `${messageOf(error).split('\n')[0] ?? ''}; run \`npm install\``,
      adds,
    );
  }
}

async function described({ version, program }: SumoInstallation): Promise<string> {
  const found = `${version} at ${program}`;
  if (await chosenSumo()) return `${found}, from SUMO_HOME`;
  return version === DEFAULT_RELEASE ? found : `${found}, until ${DEFAULT_RELEASE} is installed`;
}

/** None on a machine without a GPU. */
export async function gpuChecks(): Promise<Check[]> {
  const { findGpu } = await import('../src/learning/nn/devices/choice.ts');
  const { device, fault } = await findGpu();
  if (!device && fault === undefined) return [];
  const found = device && `${device.hardware}, by WebGPU`;
  return [check('GPU', found, fault ?? '', 'much faster language models', false)];
}

/** Looks at each part that Greenfork depends on, and changes nothing. */
export async function examine(): Promise<Check[]> {
  let install = `run \`greenfork doctor --fix\`, which installs ${DEFAULT_RELEASE} with pip`;
  const sumo = await findSumo().catch((error: unknown) => void (install = messageOf(error)));
  const helper = sumo?.libsumo && (await helperPath(sumo.version, sumo.libsumo));
  const builtHelper = helper && existsSync(helper) ? helper : undefined;
  const get = (need: Need): string =>
    `run \`greenfork doctor --fix\`, or: ${installAdvice([need])}`;
  const isRecent = process.versions.node.localeCompare(MIN_NODE, 'en', { numeric: true }) >= 0;
  const node = isRecent ? process.versions.node : undefined;
  const java = await usableJava();
  const exact = 'exact labels, by the fork back end; those of the TraCI back end are approximate';
  const rebuilt = 'a new build of the helper, once SUMO or Greenfork changes';
  const broker = 'a local broker for --log kafka://…';
  return [
    check('Node.js', node, `install Node.js ${MIN_NODE} or later`, 'a supported runtime'),
    check(
      'SUMO',
      sumo && (await described(sumo)),
      install,
      'simulations, for generate and evaluate',
    ),
    check(
      'libsumo',
      sumo?.libsumo?.library,
      `SUMO's own wheel has it; \`greenfork doctor --fix\` installs that unless SUMO_HOME is set`,
      exact,
      false,
    ),
    check('C++ compiler', findCompiler(), get('compiler'), builtHelper ? rebuilt : exact, false),
    check(
      'helper',
      builtHelper,
      'it is built from those two on first use, or by `greenfork doctor --fix`',
      exact,
      false,
    ),
    await libraryCheck('DuckDB', 'datasets, sql and train', async () =>
      (await import('@duckdb/node-api')).version(),
    ),
    await libraryCheck('TensorFlow.js', 'train, predict and trained policies', async () => {
      await (await import('../src/learning/nn/devices/choice.ts')).startDevice('wasm');
      return `${(await import('@tensorflow/tfjs')).version_core} on wasm`;
    }),
    // If TensorFlow.js does not load, the check above says so.
    ...(await gpuChecks().catch(() => [])),
    check(
      'Java',
      java && `${java.version} at ${java.program}`,
      `version 17 or later; \`${brokerCommand()}\` installs it, or: ${installAdvice(['java'])}`,
      broker,
      false,
    ),
    check(
      'Kafka',
      existsSync(jarsFolder()) ? jarsFolder() : undefined,
      `\`${brokerCommand()}\` fetches it with Maven`,
      broker,
      false,
    ),
  ];
}
