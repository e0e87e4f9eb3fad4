/** The fields of CityFlow's files that its engine reads. Lengths are in metres, and times in seconds. */
import * as z from 'zod';
import { MAX_GREENS } from '../../../../schemas/signals.ts';

const WEEK = 7 * 86_400;
const MAX_ROAD_LINKS = 1000;

const id = z.string().min(1);
const index = z.int().min(0);
const coordinate = z.number().min(-1e8).max(1e8);
/** Of a size, a speed or an acceleration. SUMO's files have two decimals. */
const amount = z.number().min(0.01).max(1000);

const point = z.object({ x: coordinate, y: coordinate });
export type Point = z.infer<typeof point>;

export const roadnetFile = z.object({
  intersections: z.array(z.unknown()).max(20_000),
  roads: z.array(z.unknown()).max(50_000),
});

export const roadEntry = z.object({
  id,
  startIntersection: id,
  endIntersection: id,
  points: z.array(point).min(2),
  lanes: z
    .array(z.object({ width: amount, maxSpeed: amount }))
    .min(1)
    .max(16),
});

export const intersectionEntry = z.object({ id, point, virtual: z.boolean() });

const roadLink = z.object({
  type: z.enum(['go_straight', 'turn_left', 'turn_right', 'turn_u']),
  startRoad: id,
  endRoad: id,
  laneLinks: z.array(
    z.object({ startLaneIndex: index, endLaneIndex: index, points: z.array(point).default([]) }),
  ),
});
export type RoadLinkEntry = z.infer<typeof roadLink>;

const lightPhase = z.object({
  time: z.number().min(0).max(WEEK),
  availableRoadLinks: z.array(index).max(MAX_ROAD_LINKS),
});
export type LightPhaseEntry = z.infer<typeof lightPhase>;

/** CityFlow reads these only where an intersection is not virtual. */
export const junctionFields = z.object({
  width: z.number().min(0).max(1000),
  roadLinks: z.array(roadLink).max(MAX_ROAD_LINKS),
  trafficLight: z.object({ lightphases: z.array(lightPhase).max(MAX_GREENS) }),
});

const vehicle = z.object({
  length: amount,
  width: amount,
  maxPosAcc: amount,
  maxNegAcc: amount,
  usualNegAcc: amount,
  minGap: z.number().min(0).max(1000),
  maxSpeed: amount,
  headwayTime: z.number().min(0).max(1000),
});
export type Vehicle = z.infer<typeof vehicle>;

/** The `endTime` of a flow that never ends. */
export const ENDLESS = -1;

export const flowEntry = z.object({
  vehicle,
  route: z.array(id).min(1),
  interval: z.number().positive(),
  startTime: z.number().min(0).max(WEEK).default(0),
  endTime: z.number().max(WEEK).default(ENDLESS),
});
export type FlowEntry = z.infer<typeof flowEntry>;
