import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { mean } from '../src/base/collections.ts';
import { parseXml } from '../src/sumo/scenario/xml.ts';
import { sumoEnvironment } from '../src/sumo/simulator/installation.ts';
import { sumoProgram, temporaryFolder } from './fixtures.ts';

/** The trip output of `sumo -c a.sumocfg` in a folder, without teleports, unfinished trips included. */
export function plainTripOutput(folder: string, seed: number, ...options: string[]) {
  const sumo = sumoProgram('sumo');
  const output = join(temporaryFolder(), 'trips.xml');
  const flags = `-c a.sumocfg --seed ${seed} --time-to-teleport -1 --precision 4 --xml-validation never --tripinfo-output.write-unfinished --tripinfo-output.write-undeparted`;
  execFileSync(sumo, [...flags.split(' '), '--tripinfo-output', output, ...options], {
    cwd: folder,
    env: sumoEnvironment(sumo),
    stdio: 'pipe',
  });
  return parseXml(readFileSync(output)).children;
}

/** What `fixed` must measure, by plain SUMO. Nobody calls a car whose id starts with `idle`. */
export function plainMeasures(folder: string, seed: number, ...options: string[]) {
  const trips = plainTripOutput(folder, seed, ...options)
    .filter(({ name, attributes }) => name === 'tripinfo' && !attributes.id!.startsWith('idle'))
    .map(({ attributes }) => attributes);
  const meanOf = (...names: string[]) =>
    expect.closeTo(
      mean(trips.map((trip) => names.reduce((total, name) => total + Number(trip[name]), 0))),
      8,
    );
  return {
    vehicles: trips.length,
    throughput: trips.filter(({ arrival, vaporized }) => Number(arrival) >= 0 && !vaporized).length,
    neverEntered: trips.filter(({ depart }) => depart === '-1').length,
    delay: meanOf('timeLoss', 'departDelay'),
    travelTime: meanOf('duration', 'departDelay'),
    waitingTime: meanOf('waitingTime'),
  };
}
