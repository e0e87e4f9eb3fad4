/** One run of a search for a timing plan: SUMO by itself, on varied demand. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import type { PeopleWeights } from '../../../schemas/evaluations.ts';
import type { TimingOutcome } from '../../../schemas/retimings.ts';
import { at } from '../../base/collections.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { withScratch } from '../../base/scratch.ts';
import { type CityNetwork, readCityNetwork } from '../../sumo/making/districts/city-network.ts';
import { journeysIn } from '../../sumo/making/districts/journeys.ts';
import { firstRoadsIn } from '../../sumo/scenario/first-roads.ts';
import { preparedFor } from '../../sumo/scenario/stage.ts';
import { secondsOfDemand } from '../../sumo/scenario/timeline.ts';
import { parseXml } from '../../sumo/scenario/xml.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import { busTypesOf, readTrips } from '../../sumo/simulator/trips.ts';
import { playToEnd } from '../episode/ending.ts';
import { Run } from '../episode/run.ts';
import type { World } from '../episode/world.ts';
import { adjustableIdsOf } from './adjustable.ts';
import { drivesIn, outcomeOf, type RunRecord } from './losses.ts';
import { type Movement, movementsOf, passesAt, type PassesOn } from './neighbours.ts';
import { type FixedProgram, logicOf } from './program.ts';

export interface TimingTrial {
  readonly world: World;
  /** The other signals run their own. */
  readonly programs: readonly FixedProgram[];
  readonly seed: number;
  readonly people: PeopleWeights;
}

/** The traffic of a run. */
export interface Counts {
  readonly movements: readonly Movement[];
  readonly outcome: TimingOutcome;
  /** That all vehicles and people spent on the road, which tells what a run costs. */
  readonly travelSeconds: number;
}

/** Runs the trials of one world, and reads its files once. */
export class TimingTrials {
  private readonly network: CityNetwork;
  private readonly busTypes: ReadonlySet<string>;
  private readonly signals: readonly string[];
  private readonly passesOn: PassesOn;

  constructor(readonly world: World) {
    const networkFiles = world.scenario.files.filter(({ option }) => option === 'net-file');
    this.network = readCityNetwork(at(networkFiles, 0));
    this.busTypes = busTypesOf(world.scenario);
    this.signals = adjustableIdsOf(world);
    this.passesOn = passesAt(this.network, this.signals);
  }

  async outcome(trial: TimingTrial, onProgress: OnProgress): Promise<TimingOutcome> {
    const record = await this.simulate(trial, onProgress);
    return outcomeOf(record, this.signals, this.passesOn, trial.people);
  }

  async counts(trial: TimingTrial, onProgress: OnProgress): Promise<Counts> {
    const record = await this.simulate(trial, onProgress);
    const hours = secondsOfDemand(this.world.demand) / 3600;
    const flows = drivesIn(record, trial.people).drives.map(({ roads, vehicles, people }) => ({
      roads,
      vehicles: vehicles / hours,
      people: people / hours,
    }));
    return {
      movements: movementsOf(flows, this.passesOn),
      outcome: outcomeOf(record, this.signals, this.passesOn, trial.people),
      travelSeconds: sumBy(
        record.journeys,
        ({ times }) => Math.min(at(times, times.length - 1), record.end) - at(times, 0),
      ),
    };
  }

  private simulate({ programs, seed }: TimingTrial, onProgress: OnProgress): Promise<RunRecord> {
    const { world, network, busTypes } = this;
    const { begin, end: lastEnd } = world.window;
    return withScratch(async (folder) => {
      const settings = {
        seed,
        varyWithin: world.demand,
        tripsUntil: world.ending.end,
        programs: programs.map((program) => logicOf(program, 'greenfork-trial')),
        tripFile: join(folder, 'trips.xml'),
        routeFile: join(folder, 'routes.xml'),
        unmetered: true,
      };
      const end = await withSimulation(world, settings, async (sumo) => {
        const run = Run.start(sumo, [], seed);
        await playToEnd(world, run, async (untilMs) => {
          await run.advance(untilMs);
          onProgress(Math.min(1, (untilMs / 1000 - begin) / (lastEnd - begin)));
        });
        await sumo.finish();
        return run.reading.timeMs / 1000;
      });
      const routes = parseXml(await readFile(settings.routeFile), ['vehicle', 'person']);
      return {
        network,
        busTypes,
        end,
        hasRiders: world.hasRiders,
        journeys: journeysIn(routes, network, new Map()),
        output: await readTrips(settings.tripFile, end),
        firstRoadOf: firstRoadsIn(preparedFor(world.scenario, settings)),
      };
    });
  }
}
