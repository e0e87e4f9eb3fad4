// The programs in SUMO's wheel are linked to OpenGL and X11, which only sumo-gui calls. A server
// seldom has those libraries, and only root can add them, so stubs stand in for the missing ones.
import { readlink, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { uniq } from 'es-toolkit';
import { systemCode } from '../../base/errors.ts';
import { draftIn } from '../../base/files.ts';
import { contentId } from '../../base/hash.ts';
import { findCompiler, runProgram } from '../../base/programs.ts';
import { withScratch } from '../../base/scratch.ts';
import { makeFolder, writeFile } from '../../base/write.ts';

const GRAPHICS = ['libGL.so.1', 'libX11.so.6', 'libXext.so.6', 'libXrender.so.1'];
const WITHOUT_WINDOW = ['bin/sumo', 'bin/netconvert', 'bin/duarouter', 'lib64/libsumocpp.so'];
const STUBS = 'graphics-stubs-';

/** The loader looks here first, for every program of a wheel. */
function librariesOf(wheel: string): string {
  return join(wheel, 'eclipse_sumo.libs');
}

function matchesOf(text: string, pattern: RegExp): string[] {
  return uniq(text.match(pattern) ?? []);
}

/** Does nothing unless graphics are all that the unpacked `wheel` lacks, and there is a compiler. */
export async function addGraphicsStubs(wheel: string): Promise<void> {
  const files = WITHOUT_WINDOW.map((name) => join(wheel, 'sumo', name));
  // libsumo does not know the second wheel's folder.
  const env = { LC_ALL: 'C', LD_LIBRARY_PATH: join(wheel, 'sumo_data', '.libs') };
  const { stdout, stderr } = await runProgram('ldd', ['-r', ...files], { env });
  const missing = matchesOf(stdout, /\S+(?= => not found)/g);
  const compiler = findCompiler();
  if (!compiler || missing.length === 0 || missing.some((name) => !GRAPHICS.includes(name))) return;

  const symbols = matchesOf(stdout + stderr, /(?<=undefined symbol: )\w+/g);
  const source = symbols.map((name) => `extern "C" void ${name}() { __builtin_trap(); }\n`);
  const folder = librariesOf(wheel);
  await makeFolder(folder);
  const draft = draftIn(folder);
  const { ok } = await withScratch(async (cwd) => {
    await writeFile(join(cwd, 'stubs.cpp'), source.join(''));
    return runProgram(compiler, ['-shared', '-fPIC', 'stubs.cpp', '-o', draft], { cwd });
  });
  if (!ok) return;
  // A process that does the same at the same time may see fewer symbols missing.
  const stubs = `${STUBS}${contentId(symbols)}.so`;
  await rename(draft, join(folder, stubs));
  for (const name of missing) {
    await symlink(stubs, join(folder, name)).catch((error: unknown) => {
      if (systemCode(error) !== 'EEXIST') throw error;
    });
  }
}

/** Removes the stubs of libraries that the system has gained, and names those that it still lacks. */
export async function stubbedLibraries(program: string): Promise<string[]> {
  const folder = librariesOf(dirname(dirname(dirname(program))));
  const stubbed: string[] = [];
  for (const name of GRAPHICS) {
    const target = await readlink(join(folder, name)).catch(() => '');
    if (!target.startsWith(STUBS)) continue;
    // The loader complains of a library that it cannot preload.
    const { stderr } = await runProgram('/bin/sh', ['-c', ':'], { env: { LD_PRELOAD: name } });
    if (stderr === '') await rm(join(folder, name), { force: true });
    else stubbed.push(name);
  }
  return stubbed;
}
