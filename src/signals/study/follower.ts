/** Follows vehicles through a run, and charges each second that they lose to one road and at most one approach. */
import { bisectLeft } from 'd3-array';
import { sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import type { Frame, Position } from '../../sumo/simulator/positions.ts';
import { Queue } from './queue.ts';
import type { LanePlace, Movement, StopLine, Streets } from './streets.ts';
import type { Traveller } from './travellers.ts';

/** 5 km/h, below which SUMO's lane-area detectors also take a vehicle for halted. In metres a second. */
const HALTING_SPEED = 5 / 3.6;

/** Metres past a stop line in which a vehicle is still getting back to its speed. */
const RUN_OUT = 60;

/** One vehicle at one stop line. Times are in seconds. */
export interface Passage {
  readonly movement: Movement;
  /** Whether its stop line before was of the same signal, as in a junction of several parts. */
  readonly isRepeat: boolean;
  /** Whether it came within the signal's reach. */
  hasCome: boolean;
  /** When it joined the queue, if it did, and when it crossed the stop line. */
  queued: number | undefined;
  crossed: number | undefined;
  /** On the road, and while it waited to enter the network. */
  lostDriving: number;
  lostWaiting: number;
}

interface Progress {
  readonly traveller: Traveller;
  /** By stop line of its course. */
  readonly passages: Passage[];
  /** By road of its course, with the junction after each. */
  readonly lost: number[];
  /** Its first and its present road, and its next stop line, as places in its course. */
  readonly firstPlace: number;
  place: number;
  next: number;
}

export interface Followed {
  /** Of the frames. */
  readonly times: readonly number[];
  /** By approach. */
  readonly queues: readonly Queue[];
  readonly passages: readonly Passage[];
  /** By road: the vehicles that reached it or waited to, and the seconds that they lost. */
  readonly roadVehicles: readonly number[];
  readonly roadLost: readonly number[];
}

export class Follower {
  private readonly times: number[] = [];
  private readonly queues: Queue[];
  private readonly progress = new Map<Traveller, Progress>();

  constructor(private readonly streets: Streets) {
    this.queues = streets.approaches.map(() => new Queue());
  }

  startFrame({ time }: Frame): void {
    this.times.push(time);
    for (const queue of this.queues) queue.startFrame();
  }

  see(traveller: Traveller, lane: LanePlace, { position, speed }: Position): void {
    const progress = this.progress.get(traveller);
    const { roads, starts, stopLines } = traveller.course;
    const place = roads.indexOf(lane.road, progress?.place);
    // Off its route, it overtakes on the other side of the street.
    if (place < 0) return;
    const metres = at(starts, place) + lane.start + position;
    // It has passed the stop lines at the ends of the roads before this.
    const passed = lane.next === undefined ? place : place + 1;
    if (!progress) {
      const entered = this.enter(traveller, place, metres, passed);
      this.countInQueue(entered, metres, speed < HALTING_SPEED);
      return;
    }

    const time = at(this.times, this.times.length - 1);
    progress.place = place;
    while ((stopLines[progress.next]?.place ?? Infinity) < passed) cross(progress, time);
    const ahead = progress.passages[progress.next];
    if (traveller.stops.some(({ begin, end }) => begin <= time && time < end)) {
      // At a stop of its own it waits for no signal, and SUMO counts no loss.
      if (ahead) ahead.queued = undefined;
      return;
    }

    const isHalted = speed < HALTING_SPEED;
    const line = stopLines[progress.next];
    if (ahead && line) {
      const queue = this.queueAt(line);
      if (isHalted && queue.isJoinedAt(line.metres - metres)) ahead.queued ??= time;
      this.countInQueue(progress, metres, isHalted);
    }

    const wanted = Math.min(traveller.topSpeed, lane.speed * traveller.trip.speedFactor);
    const lost = (time - at(this.times, this.times.length - 2)) * Math.max(0, 1 - speed / wanted);
    progress.lost[place] = at(progress.lost, place) + lost;
    const charged = this.passageToCharge(progress, metres, passed);
    if (!charged) return;
    charged.hasCome = true;
    charged.lostDriving += lost;
  }

  /** `travellers` are all that were due, even those that never entered. */
  finish(travellers: readonly Traveller[]): Followed {
    const roadVehicles = this.streets.lengths.map(() => 0);
    const roadLost = this.streets.lengths.map(() => 0);
    for (const traveller of travellers) {
      const { trip, course } = traveller;
      if (course.roads.length === 0) continue;
      const progress = this.progress.get(traveller) ?? this.enter(traveller, 0, 0, 0);
      if (trip.arrived) {
        // It may cross a stop line and arrive within one step.
        while (progress.next < progress.passages.length)
          cross(progress, trip.depart + trip.duration);
        progress.place = course.roads.length - 1;
      }
      // SUMO's total is exact. The frames miss the last step, and any change of a speed limit.
      const scale = trip.timeLoss / (sum(progress.lost) || Infinity);
      for (const passage of progress.passages) passage.lostDriving *= scale;
      for (let place = progress.firstPlace; place <= progress.place; place++) {
        const road = at(course.roads, place);
        const waited = place === progress.firstPlace ? trip.departDelay : 0;
        roadVehicles[road] = at(roadVehicles, road) + 1;
        roadLost[road] = at(roadLost, road) + scale * at(progress.lost, place) + waited;
      }
    }
    const passages = [...this.progress.values()].flatMap((progress) => progress.passages);
    const { times, queues } = this;
    return { times, queues, passages: passages.filter((p) => p.hasCome), roadVehicles, roadLost };
  }

  private queueAt({ movement }: StopLine): Queue {
    return at(this.queues, movement.approach);
  }

  private countInQueue(progress: Progress, metres: number, isHalted: boolean): void {
    const line = progress.traveller.course.stopLines[progress.next];
    if (line && progress.passages[progress.next]?.queued !== undefined)
      this.queueAt(line).count(line.metres - metres + progress.traveller.length, isHalted);
  }

  /** Starts to follow a vehicle, and charges its wait to enter. */
  private enter(traveller: Traveller, place: number, metres: number, passed: number): Progress {
    const { trip, course, due } = traveller;
    const passages = course.stopLines.map(({ movement }, index): Passage => ({
      movement,
      isRepeat: course.stopLines[index - 1]?.movement.signal === movement.signal,
      hasCome: false,
      queued: undefined,
      crossed: undefined,
      lostDriving: 0,
      lostWaiting: 0,
    }));
    const next = course.stopLines.filter((line) => line.place < passed).length;
    const lost = course.roads.map(() => 0);
    const progress = { traveller, passages, lost, firstPlace: place, place, next };
    this.progress.set(traveller, progress);

    const line = course.stopLines[next];
    const first = passages[next];
    if (!line || !first) return progress;
    const queue = this.queueAt(line);
    const distance = line.metres - metres;
    const firstFrame = bisectLeft(this.times, due);
    const endFrame = bisectLeft(this.times, due + trip.departDelay);
    if (queue.keptOut(distance, firstFrame, endFrame)) first.queued = due;
    if (first.queued !== undefined || queue.reaches(distance)) {
      first.hasCome = true;
      first.lostWaiting = trip.departDelay;
    }
    return progress;
  }

  /** The queue that it is in, or else the signal that it is leaving, or else the one that it nears. */
  private passageToCharge(progress: Progress, metres: number, passed: number): Passage | undefined {
    const { stopLines } = progress.traveller.course;
    const ahead = progress.passages[progress.next];
    if (ahead?.queued !== undefined) return ahead;
    const behind = progress.passages[progress.next - 1];
    if (behind?.crossed !== undefined) {
      const last = at(stopLines, progress.next - 1);
      const isInJunction = last.place === progress.place && passed > progress.place;
      if (isInJunction || metres - last.metres <= RUN_OUT) return behind;
    }
    const line = stopLines[progress.next];
    return line && this.queueAt(line).reaches(line.metres - metres) ? ahead : undefined;
  }
}

function cross(progress: Progress, time: number): void {
  const passage = at(progress.passages, progress.next++);
  passage.hasCome = true;
  passage.crossed = time;
}
