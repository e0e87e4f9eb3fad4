import * as z from 'zod';
import { pace } from './signals.ts';

/** A lane from `start`, in metres along it, to its end. */
export const stretch = z.object({ lane: z.string(), start: z.number() });
export type Stretch = z.infer<typeof stretch>;

/** What is on some stretches now. Each list has one entry for each of them. */
export interface StretchReadings {
  readonly vehicles: readonly number[];
  readonly halted: readonly number[];
  /** Seconds since the front vehicle last moved. */
  readonly wait: readonly number[];
}

/** What counts the vehicles for one link. */
const detector = z.object({
  /** Indices into the team's stretches: the lane at the stop line, and then its extensions. */
  stretches: z.array(z.int().min(0)),
  /** The vehicles that make a wave of 1. */
  capacity: z.number().positive(),
});
export type Detector = z.infer<typeof detector>;

const agent = z.object({
  /** Its signal's. */
  id: z.string(),
  phases: z.array(z.string()).min(2),
  /** By the side from which it is heard, clockwise from north, a neighbour's index. */
  neighbours: z.array(z.int().min(0).nullable()),
  /** By link. */
  detectors: z.array(detector),
  /** By link, the nearest neighbour that it leads to, and the links there that its vehicles can take. */
  onward: z.array(z.object({ agent: z.int().min(0), links: z.array(z.int().min(0)) }).nullable()),
});
export type Agent = z.infer<typeof agent>;

/** The signals of a scenario as agents: what each can do, what it sees, and whom it hears. */
export const team = z.object({
  agents: z.array(agent).min(1),
  stretches: z.array(stretch),
  /** Whether halted vehicles on a lane's extensions belong to its queue. */
  queuesExtend: z.boolean(),
  pace,
});
export type Team = z.infer<typeof team>;
