/** One run of a study: an evaluation, and then a pass over the positions that SUMO wrote. */
import { join } from 'node:path';
import { group } from 'd3-array';
import { pick, sum, sumBy } from 'es-toolkit';
import type { Evaluation, PeopleWeights } from '../../../schemas/evaluations.ts';
import type { PersonHours, Playback, StudyRun } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { withScratch } from '../../base/scratch.ts';
import { preparedFor } from '../../sumo/scenario/stage.ts';
import { secondsOfDemand } from '../../sumo/scenario/timeline.ts';
import { type Frame, readFrames, readRoutes, readStops } from '../../sumo/simulator/positions.ts';
import { DEFAULT_PEOPLE, personSeconds } from '../control/people.ts';
import type { Policy } from '../control/policy.ts';
import { type EvaluationOptions, type FinishedRun, playRun } from '../episode/evaluation.ts';
import { delayOf } from '../episode/measures.ts';
import type { SumoControl } from '../episode/sumo-control.ts';
import type { World } from '../episode/world.ts';
import { type ApproachMeasures, measureApproaches } from './approaches.ts';
import { type Followed, Follower } from './follower.ts';
import { packLights } from './lights.ts';
import { PlaybackRecorder } from './playback-recorder.ts';
import { type Streets, streetsOf } from './streets.ts';
import { type Traveller, travellersOf } from './travellers.ts';

export const HOUR = 3600;

/** Of a run's time, about this much goes to the simulation. */
const SIMULATING = 0.85;

/** Places in `network.roads`, and the vehicles that took them. */
export interface RouteCount {
  readonly roads: readonly number[];
  readonly vehicles: number;
}

/** Plain data, which the store keeps. A change of its meaning needs a new `STUDY_VERSION`. */
export interface MeasuredRun
  extends
    Omit<StudyRun, 'locks'>,
    Pick<Evaluation, 'locks'>,
    Pick<Followed, 'roadVehicles' | 'roadLost'> {
  /** Seconds in which its traffic departs, which hourly volumes refer to. */
  readonly seconds: number;
  /** In the order of `Streets.approaches`. */
  readonly approaches: readonly ApproachMeasures[];
  /** Of a run with a playback. The routes are those that pass two stop lines or more. */
  readonly recording: { readonly playback: Playback; readonly routes: RouteCount[] } | null;
}

export interface MeasuringOptions extends EvaluationOptions {
  readonly withPlayback: boolean;
}

function personHoursOf(
  { output: { trips, walkLosses }, busTypes, riderLost }: FinishedRun,
  weights: PeopleWeights,
): PersonHours {
  const vehicles = sumBy(trips, delayOf);
  const buses = sumBy(trips, (trip) => (busTypes.has(trip.type) ? delayOf(trip) : 0));
  const inVehicles = personSeconds({ vehicles, buses, riders: riderLost, pedestrians: 0 }, weights);
  // Simulated riders are taken to be in buses, if any ran.
  const hasBuses = trips.some(({ type }) => busTypes.has(type));
  const cars = hasBuses ? weights.carOccupancy * (vehicles - buses) : inVehicles;
  const onFoot = weights.pedestrianWeight * sum(walkLosses);
  return {
    all: (inVehicles + onFoot) / HOUR,
    cars: cars / HOUR,
    buses: (inVehicles - cars) / HOUR,
    onFoot: onFoot / HOUR,
  };
}

function routeCountsOf(travellers: readonly Traveller[]): RouteCount[] {
  const passing = travellers.filter(
    ({ trip, course }) => trip.entered && course.stopLines.length > 1,
  );
  return [...group(passing, ({ course }) => course.roads.join()).values()].map((same) => ({
    roads: at(same, 0).course.roads,
    vehicles: same.length,
  }));
}

async function follow(
  streets: Streets,
  travellers: readonly Traveller[],
  frames: AsyncIterable<Frame>,
  recorder: PlaybackRecorder | undefined,
  onTime: (time: number) => void,
): Promise<Followed> {
  const follower = new Follower(streets);
  const coming = travellers
    .filter(({ trip }) => trip.entered)
    .sort((a, b) => b.trip.depart - a.trip.depart);
  const entered = new Map<string, Traveller>();
  for await (const frame of frames) {
    for (let next = coming.at(-1); next && next.trip.depart <= frame.time; next = coming.at(-1)) {
      entered.set(next.trip.id, next);
      coming.pop();
    }
    follower.startFrame(frame);
    await recorder?.startFrame(frame.time);
    for (const position of frame.positions) {
      const traveller = entered.get(position.vehicle);
      const lane = streets.lanePlaces.get(position.lane);
      if (!traveller || !lane) continue;
      follower.see(traveller, lane, position);
      recorder?.see(traveller, lane.index, position.position);
    }
    onTime(frame.time);
  }
  return follower.finish(travellers);
}

export function measureRun(
  world: World,
  control: Policy | SumoControl,
  seed: number,
  onProgress: OnProgress,
  options: MeasuringOptions,
): Promise<MeasuredRun> {
  return withScratch(async (folder) => {
    const routeFile = join(folder, 'routes.xml');
    const tracking = {
      positionsFile: join(folder, 'positions.xml.gz'),
      stopsFile: join(folder, 'stops.xml'),
    };
    const run = await playRun(world, control, seed, (share) => onProgress(SIMULATING * share), {
      ...options,
      outputs: { routeFile, tracking },
    });

    const streets = streetsOf(world.scenario);
    const travellers = travellersOf(
      preparedFor(world.scenario, run.settings),
      streets,
      run,
      await readRoutes(routeFile),
      await readStops(tracking.stopsFile),
    );
    const { begin } = world.window;
    const onTime = (time: number): void =>
      onProgress(SIMULATING + ((1 - SIMULATING) * (time - begin)) / (run.stopped - begin));
    const recorder = options.withPlayback ? new PlaybackRecorder(travellers) : undefined;
    const frames = readFrames(tracking.positionsFile);
    const followed = await follow(streets, travellers, frames, recorder, onTime);

    const lights = [...streets.signals.keys()].map((id) =>
      packLights(id, run.lights.get(id) ?? []),
    );
    const playback = recorder && { ...(await recorder.finish()), lights };
    return {
      seed,
      ...pick(run.evaluation, ['delay', 'personDelay', 'vehicles', 'unfinished', 'neverEntered']),
      ...pick(run.evaluation, ['longestRed', 'locks', 'unsafe']),
      ...pick(followed, ['roadVehicles', 'roadLost']),
      personHours: personHoursOf(run, options.people ?? DEFAULT_PEOPLE),
      seconds: secondsOfDemand(world.demand),
      approaches: measureApproaches(streets, followed, run.lights, { begin, end: run.stopped }),
      recording: playback ? { playback, routes: routeCountsOf(travellers) } : null,
    };
  });
}
