// SUMO as a user starts it for `control`, and a client of their own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { mean } from '../src/base/collections.ts';
import { parseXml } from '../src/sumo/scenario/xml.ts';
import { sumoEnvironment } from '../src/sumo/simulator/installation.ts';
import { readLights } from '../src/sumo/simulator/lights-record.ts';
import { LOOPBACK, PortPool } from '../src/sumo/simulator/traci/ports.ts';
import { RemoteSumo } from '../src/sumo/simulator/traci/remote-sumo.ts';
import { sumoProgram, temporaryFolder } from './fixtures.ts';

const ports = new PortPool();

export const freePort = () => ports.lend(async (port) => port);

interface Start {
  port?: number;
  seed?: number;
  /** Its additional files. The record of the lights needs one too. */
  additional?: readonly string[];
  flags?: string;
}

/** Starts `sumo -c a.sumocfg` in a folder, with the flags that the guide gives. It ends with the test. */
export async function startSumo(
  folder: string,
  { seed = 1, additional = [], flags = '', ...given }: Start = {},
) {
  const port = given.port ?? (await freePort());
  const outputs = temporaryFolder();
  const [trips = '', lights = '', recorder = ''] = ['trips.xml', 'lights.xml', 'record.xml'].map(
    (name) => join(outputs, name),
  );
  writeFileSync(
    recorder,
    `<additional><timedEvent type="SaveTLSSwitchStates" dest="${lights}"/></additional>`,
  );
  const usual = `-c a.sumocfg --remote-port ${port} --seed ${seed} --time-to-teleport -1 --precision 4 --tripinfo-output.write-unfinished --tripinfo-output.write-undeparted`;
  const files = ['--tripinfo-output', trips, '-a', [...additional, recorder].join(',')];
  const sumo = spawn(sumoProgram('sumo'), [...`${usual} ${flags}`.trim().split(' '), ...files], {
    cwd: folder,
    env: sumoEnvironment(sumoProgram('sumo')),
    stdio: 'ignore',
    timeout: 200_000,
    killSignal: 'SIGKILL',
  });
  const kill = () => void sumo.kill('SIGKILL');
  onTestFinished(kill);
  const exited = once(sumo, 'exit');

  /** Its exit status and its own records, once it has ended. */
  async function ended() {
    const [status] = await exited;
    const losses = parseXml(readFileSync(trips), ['tripinfo']).children.map(
      ({ attributes }) => Number(attributes.timeLoss) + Number(attributes.departDelay),
    );
    const changes = readFileSync(lights, 'utf8').matchAll(/ id="(.*?)" programID="(.*?)"/g);
    const lastPrograms = Object.fromEntries([...changes].map(([, id, program]) => [id, program]));
    return { status, delay: mean(losses), lights: await readLights(lights), lastPrograms };
  }
  return { port, kill, ended };
}

/** Another client of a SUMO, in its first turn. */
export function clientOf(port: number, order = 1) {
  const caller = { signal: new AbortController().signal, notify: () => undefined };
  return RemoteSumo.connect({ host: LOOPBACK, port, order, wait: 100 }, caller);
}
