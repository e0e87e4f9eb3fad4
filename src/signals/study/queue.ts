/** The queue of one approach, frame by frame. Distances are metres before its stop line. */

/**
 * A vehicle that halts this near to the stop line, or to the back of the queue, has joined it. That
 * bridges a junction which drivers keep clear.
 */
const JOINING_GAP = 50;

/** Drivers slow for a signal within this distance, and for a longer queue within the second of its back. */
const LEAST_REACH = 200;
const BRAKING_DISTANCE = 100;

export class Queue {
  /** By frame: the vehicles that have joined it and not yet crossed the stop line, ... */
  readonly vehicles: number[] = [];
  /** ... and the rear of the last of them that is halted. */
  readonly lengths: number[] = [];
  /** The rear of the last of them, halted or not, in the frame before and in this one. */
  private back = 0;
  private nextBack = 0;

  startFrame(): void {
    this.vehicles.push(0);
    this.lengths.push(0);
    this.back = this.nextBack;
    this.nextBack = 0;
  }

  /** Counts one of its vehicles in the present frame. */
  count(rear: number, isHalted: boolean): void {
    const frame = this.vehicles.length - 1;
    this.vehicles[frame] = (this.vehicles[frame] ?? 0) + 1;
    this.nextBack = Math.max(this.nextBack, rear);
    if (isHalted) this.lengths[frame] = Math.max(this.lengths[frame] ?? 0, rear);
  }

  isJoinedAt(distance: number): boolean {
    return distance <= this.back + JOINING_GAP;
  }

  /** Whether time lost there is the signal's doing. */
  reaches(distance: number): boolean {
    return distance <= Math.max(LEAST_REACH, this.back + BRAKING_DISTANCE);
  }

  /**
   * Takes in a vehicle that waited to enter the network during some frames, if the queue stood
   * back to its entry in any of them. Tells whether it did.
   */
  keptOut(entry: number, firstFrame: number, endFrame: number): boolean {
    const lengths = this.lengths.slice(firstFrame, endFrame);
    if (!lengths.some((length) => length > 0 && entry <= length + JOINING_GAP)) return false;
    for (let frame = firstFrame; frame < firstFrame + lengths.length; frame++)
      this.vehicles[frame] = (this.vehicles[frame] ?? 0) + 1;
    return true;
  }
}
