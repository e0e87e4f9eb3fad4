import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, type TestContext } from 'vitest';
import { packagePath } from '../src/base/paths.ts';
import { loadWorlds, type ScenarioOptions } from '../src/signals/episode/world.ts';
import { findSumo, sumoEnvironment } from '../src/sumo/simulator/installation.ts';
import { BACKENDS, prepareToolchain } from '../src/sumo/simulator/toolchain.ts';

const sumo = (await findSumo())!;
const root = mkdtempSync(join(tmpdir(), 'greenfork-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** An empty folder that goes when the test file ends. */
export function temporaryFolder(name = 'folder') {
  const folder = join(mkdtempSync(join(root, 't-')), name);
  mkdirSync(folder);
  return folder;
}

/** Writes files by their paths in a folder, but none that is undefined, and gives the folder. */
export function writeFiles(folder: string, files: Record<string, string | Uint8Array | undefined>) {
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function fileWith(name: string, content: string | Uint8Array) {
  return join(writeFiles(temporaryFolder(), { [name]: content }), name);
}

/** A RESCO scenario. Their licences keep them out of this repository, so a test may have to skip. */
export function realScenario(name: string, context: TestContext) {
  const folder = process.env.GREENFORK_SCENARIOS ?? packagePath('..', 'shared', 'scenarios');
  const path = join(folder, name);
  if (!existsSync(path)) context.skip(`${name} is not in ${folder}; set GREENFORK_SCENARIOS`);
  return path;
}

export async function worldOf(scenario: string, options?: ScenarioOptions) {
  const backend = BACKENDS.find((name) => name === process.env.GREENFORK_TEST_BACKEND) ?? 'fork';
  return (
    await loadWorlds(
      await prepareToolchain({ notify: () => undefined }, backend),
      [scenario],
      options,
    )
  )[0]!;
}

export function bundledFile(name: string) {
  return readFileSync(packagePath('scenarios', name.split(/[.-]/)[0]!, name), 'utf8');
}

export function configuration(extra = '<end value="600"/>') {
  return `<configuration><net-file value="a.net.xml"/><route-files value="a.rou.xml"/>${extra}</configuration>`;
}

/** Ten minutes of the bundled junction in a new folder, with some files replaced, added or left out. */
export function scenarioWith(
  changes: Record<string, string | Uint8Array | undefined> = {},
  name?: string,
) {
  return writeFiles(temporaryFolder(name), {
    'a.sumocfg': configuration(),
    'a.net.xml': bundledFile('junction.net.xml'),
    'a.rou.xml': bundledFile('junction.rou.xml'),
    ...changes,
  });
}

export async function collect<T>(items: AsyncIterable<T>, limit = Infinity) {
  const all: T[] = [];
  for await (const item of items) if (all.push(item) >= limit) break;
  return all;
}

/** Ten minutes of the bundled junction with an additional file, and perhaps more options. */
export function scenarioAdding(
  elements: string,
  options = '',
  changes: Parameters<typeof scenarioWith>[0] = {},
) {
  return scenarioWith({
    'a.sumocfg': configuration(`<end value="600"/><additional-files value="a.add.xml"/>${options}`),
    'a.add.xml': `<additional>${elements}</additional>`,
    ...changes,
  });
}

/**
 * A program for the bundled junction. A phase is `LIGHTS SECONDS [ATTRIBUTES]`, and its lights are
 * those of the main road, its left turns and the side road. Further letters control nothing.
 */
export function junctionProgram(phases: readonly string[], attributes = 'type="static"') {
  const elements = phases.map((phase) => {
    const [lights = '', duration, ...rest] = phase.split(' ');
    const main = lights[0]!;
    const left = lights[1]!;
    const side = lights[2]!;
    const state = (side.repeat(3) + main.repeat(3) + left).repeat(2) + lights.slice(3);
    return `<phase state="${state}" duration="${duration}" ${rest.join(' ')}/>`;
  });
  return `<tlLogic id="centre" programID="odd" ${attributes}>${elements.join('')}</tlLogic>`;
}

/** A program of the SUMO that is under test. The one on the path may be of another release. */
export function sumoProgram(name: string) {
  return join(dirname(sumo.program), name);
}

/** The network that SUMO's `netconvert` builds from nodes and edges. */
export function builtNetwork(nodes: string, edges: string, ...options: string[]) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'n.xml'), `<nodes>${nodes}</nodes>`);
  writeFileSync(join(folder, 'e.xml'), `<edges>${edges}</edges>`);
  const files = ['-n', 'n.xml', '-e', 'e.xml', '-o', 'net.xml', '--xml-validation', 'never'];
  execFileSync(
    sumoProgram('netconvert'),
    [...files, '--offset.disable-normalization', ...options],
    {
      cwd: folder,
      env: sumoEnvironment(sumo.program),
      stdio: 'pipe',
    },
  );
  return readFileSync(join(folder, 'net.xml'), 'utf8');
}
