import { expect } from 'vitest';
import { calibrate } from '../src/edge/calibration.ts';
import { noTasks } from '../src/edge/demand.ts';
import type { Actions, Outcome } from '../src/edge/engine.ts';
import { openSite } from '../src/edge/open-site.ts';
import { parametersOf } from '../src/edge/parameters.ts';
import { siteOf } from '../src/edge/site.ts';
import { actionFor, LINKS } from '../src/edge/sizes.ts';

export const siteWith = (parameters: object = {}) => openSite(parametersOf(parameters));

export const near = (values: number[]) => values.map((value) => expect.closeTo(value, 3));

/** Every number of an outcome, by name. */
export const numbersIn = ({ queues, ...measures }: Outcome) => ({ ...queues, ...measures });

/**
 * Three clients and a server that stand together, and two edge nodes: computers 0–2, 3, 4–5, and the cloud 6.
 * All have 10 GHz and 1 W. A client admits 1 task, the server 4, and an edge node or the cloud 1.
 * The wires from the first edge node carry 2 Mbit a task to the second, 50 m away, and 3 to the cloud, 80 m away.
 */
export async function handSite() {
  const parameters = parametersOf({
    site: 1,
    vehicles: 4,
    edges: 2,
    slots: 50,
    typesPerClient: 3,
    arrivalRate: [0.8, 0.8],
    vehicleGhz: [10, 10],
    vehicleMilliwatts: [1000, 1000],
    cloudGhz: 10,
    edgeCpus: [{ ghz: 10, chance: 1 }],
    roadMetres: 1,
    roadWidthMetres: 0,
  });
  const map = [
    [0, 0],
    [1, 1],
  ] as const;
  const site = siteOf(parameters, {
    origin: { mobility: 'still', warmup: null, scale: null },
    identity: 'still',
    map,
    positionOf: () => [0, 0],
  });
  const wire = (metres: number, megabits: number) => ({ metres, megabits });
  const wires = [
    [wire(0, 100), wire(50, 2), wire(80, 3)],
    [wire(50, 2), wire(0, 100), wire(40, 6)],
  ];
  return calibrate({ ...site, wires });
}

export const OPTION = { local: 0, server: 1, absentServer: 2, nearEdge: 6, farEdge: 7, cloud: 8 };

/** A slot in which each client has some `[option, megabits]`, at 500 cycles a bit and a rate of 1. */
export function handSlot(
  { sizes, geometries }: Awaited<ReturnType<typeof handSite>>,
  clients: { gain: number; tasks: [number, number][] }[],
) {
  const tasks = noTasks(sizes.offloading);
  const gains = new Float64Array(sizes.clients * LINKS);
  const actions: Actions = {
    offloading: new Float32Array(sizes.offloading),
    allocation: new Float32Array(sizes.allocation).fill(1),
  };
  clients.forEach(({ gain, tasks: clientTasks }, client) => {
    gains.fill(gain, client * LINKS, (client + 1) * LINKS);
    clientTasks.forEach(([option, megabits], place) => {
      const index = client * sizes.tasksPerClient + place;
      tasks.megabits[index] = megabits;
      tasks.meanMegabits[index] = 10;
      tasks.intensity[index] = 500;
      tasks.rate[index] = 1;
      actions.offloading[index] = actionFor(option, sizes);
    });
  });
  return { slot: { batch: 1, geometry: geometries[0]!, tasks, gains }, actions };
}
