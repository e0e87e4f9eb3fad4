import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { isExecutable, runProgram } from '../../base/programs.ts';
import { removeFolder, scratchFolder } from '../../base/scratch.ts';
import { writeFile } from '../../base/write.ts';
import { findSumo, sumoEnvironment } from '../simulator/installation.ts';

export interface ToolRun {
  readonly tool: 'netconvert' | 'duarouter' | 'sumo';
  /** By the option that reads it, the content of each input. */
  readonly inputs: Readonly<Record<string, string | Uint8Array>>;
  readonly options: readonly string[];
  /** The option that writes the result, if it is not `output-file`. */
  readonly output?: string;
  /** The error for what the tool printed. Without it, a failure is a fault of ours. */
  readonly refusal?: (printed: string) => Error;
  /** Is shown the end of the result, about once a second while it grows. If it throws, so does the run. */
  readonly watch?: (tail: string) => void;
}

/** Runs one of SUMO's programs, and resolves to the XML that it writes. */
export type Tools = (run: ToolRun) => Promise<string>;

/** SUMO opens each file with a comment that holds the date and the paths. */
function withoutHeader(xml: string): string {
  return xml.replace(/<!-- generated on[^]*?-->\s*/, '');
}

/** netconvert keeps the limits of greens only for actuated programs, so fixed ones are given as such. */
export function withFixedTimes(network: string): string {
  return network.replaceAll('type="actuated"', 'type="static"');
}

function tailOf(path: string): string {
  if (!existsSync(path)) return '';
  const file = openSync(path, 'r');
  const tail = Buffer.alloc(2 ** 14);
  const length = readSync(file, tail, {
    position: Math.max(0, fstatSync(file).size - tail.length),
  });
  closeSync(file);
  return tail.toString('utf8', 0, length);
}

export async function findTools(): Promise<Tools> {
  const hint = 'Run `greenfork doctor --fix`, or set SUMO_HOME to a complete SUMO.';
  const sumo = await findSumo();
  if (sumo === undefined) throw new GreenforkError('setup', `SUMO was not found. ${hint}`);
  return async ({ tool, inputs, options, output = 'output-file', refusal, watch }) => {
    const program = join(dirname(sumo.program), tool);
    if (!isExecutable(program)) throw new GreenforkError('setup', `${program} is missing. ${hint}`);
    const cwd = scratchFolder();
    const result = join(cwd, 'result.xml');
    const stop = new AbortController();
    const report = (): void => {
      try {
        watch?.(tailOf(result));
      } catch (error) {
        stop.abort(error);
      }
    };
    const timer = watch && setInterval(report, 1000);
    try {
      const args = ['--xml-validation', 'never', '--no-warnings', `--${output}`, 'result.xml'];
      for (const [option, content] of Object.entries(inputs)) {
        await writeFile(join(cwd, `${option}.xml`), content);
        args.push(`--${option}`, `${option}.xml`);
      }
      const { ok, stderr } = await runProgram(program, [...args, ...options], {
        cwd,
        env: sumoEnvironment(program),
        signal: stop.signal,
      });
      if (!ok) throw refusal?.(stderr) ?? new Error(`${tool} failed: ${stderr.trim()}`);
      return withoutHeader(await readFile(result, 'utf8'));
    } finally {
      clearInterval(timer);
      removeFolder(cwd);
    }
  };
}
