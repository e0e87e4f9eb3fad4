import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { SaxesParser } from 'saxes';
import { runProgram } from '../../base/programs.ts';
import type { Span } from '../scenario/demand.ts';
import { type Scenario, withOptions } from '../scenario/scenario.ts';
import { stageScenario } from '../scenario/stage.ts';
import { parseTime } from '../scenario/xml.ts';
import { sumoEnvironment } from './installation.ts';

/** Where one vehicle was, in metres, at whole seconds from the begin of a span. */
export interface Trace {
  readonly seconds: number[];
  readonly xs: number[];
  readonly ys: number[];
}

const OUTPUT = 'positions.xml';

async function readTraces(path: string, begin: number): Promise<Trace[]> {
  const traces = new Map<string, Trace>();
  const parser = new SaxesParser();
  let second = 0;
  parser.on('opentag', ({ name, attributes: { id = '', time, x, y } }) => {
    if (name === 'timestep') second = Math.round((parseTime(time) ?? begin) - begin);
    if (name !== 'vehicle') return;
    const trace = traces.get(id) ?? { seconds: [], xs: [], ys: [] };
    traces.set(id, trace);
    trace.seconds.push(second);
    trace.xs.push(Number(x));
    trace.ys.push(Number(y));
  });
  for await (const text of createReadStream(path, 'utf8')) parser.write(text as string);
  return [...traces.values()];
}

/** Runs a scenario under its own signal programs, and traces every vehicle within a span, its end included. */
export async function traceVehicles(
  sumo: string,
  scenario: Scenario,
  { begin, end }: Span,
  seed: number,
): Promise<Trace[]> {
  const tracing = {
    end: end + 1,
    'fcd-output': OUTPUT,
    'device.fcd.begin': begin,
    'device.fcd.period': 1,
  };
  // The scenario's own settings could leave out vehicles or seconds.
  const options = scenario.options.filter(({ name }) => !name.startsWith('device.fcd.'));
  const stage = await stageScenario(withOptions({ ...scenario, options }, tracing), { seed });
  try {
    const ran = await runProgram(sumo, stage.sumoOptions, {
      cwd: stage.folder,
      env: sumoEnvironment(sumo),
    });
    if (!ran.ok) throw stage.refusal(ran.stderr);
    return await readTraces(join(stage.folder, OUTPUT), begin);
  } finally {
    stage.remove();
  }
}
