/** Reads the observation that a user sends: as a policy file gets it, or as a row of `decisions`. */
import * as z from 'zod';
import {
  LOOP_MEMORY_MS,
  MAX_GREENS,
  RULE_NAMES,
  type RulesName,
  type SignalPlan,
} from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import { parseJson, readJson } from '../../base/text.ts';
import type { Observation } from '../control/observation.ts';
import { RULES } from '../control/rule-sets.ts';
import { trafficIn } from './stored-observation.ts';

const MAX_LINKS = 512;
const MAX_VEHICLES = 10_000;

export const OBSERVATION_HINT =
  'Give a situation as a policy file gets it, or a whole row of `decisions`: see `greenfork sql "FROM decisions LIMIT 1" --json`.';

const amount = z.number().min(0).max(1e9);
const index = z.int().min(0).max(MAX_VEHICLES);

/** In metres. A vehicle's nose may be a little over the line. */
const distance = z.number().min(-100).max(1000);

const byLink = z.array(amount).max(MAX_LINKS);
const byVehicle = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).max(MAX_VEHICLES);

const phase = z.object({
  state: z
    .string()
    .regex(/^[a-zA-Z]+$/)
    .max(MAX_LINKS),
  duration: amount,
});

/** A stored plan has `guards`, and that of a situation has `max_red`. */
const plan = z.object({
  greens: z
    .array(phase.extend({ min: amount, max: amount, clearance: z.array(phase).max(MAX_GREENS) }))
    .min(2)
    .max(MAX_GREENS),
  pace: z.object({ interval: amount, yellow: amount }).nullish(),
  guards: z.object({ max_red: amount }).nullish(),
  max_red: amount.nullish(),
  cramped: z.array(index).max(MAX_LINKS).nullish(),
  storage: byLink.nullish(),
  loops: z
    .array(
      z.object({
        lane: z.string(),
        position: amount,
        distance,
        stop_lane: z.string(),
        link: index,
      }),
    )
    .max(MAX_LINKS)
    .nullish(),
});

const motion = { link: byVehicle(index), distance: byVehicle(distance), speed: byVehicle(amount) };

/** Rows of 0.1.0 lack the parts that are optional. */
const traffic = {
  phase: index,
  links: z.object({
    halted_near: byLink,
    halted_mid: byLink,
    halted_far: byLink,
    moving_near: byLink,
    moving_mid: byLink,
    moving_far: byLink,
    blocked: byLink,
    downstream_occupancy: byLink,
    seconds_since_green: byLink,
    lane: z.array(index).max(MAX_LINKS),
    downstream_vehicles: byLink,
    downstream_red: byLink,
    inside: byLink,
    inside_halted: byLink,
    pedestrians: byLink.nullish().transform((given) => given ?? undefined),
    pedestrians_waited: byLink.nullish().transform((given) => given ?? undefined),
  }),
  vehicles: z.object({
    ...motion,
    lane: byVehicle(index),
    waited: byVehicle(amount),
    class: byVehicle(z.string())
      .nullish()
      .transform((given) => given ?? undefined),
    riders: byVehicle(amount).nullish(),
  }),
  upstream: z.object({ ...motion, held: byVehicle(z.boolean()) }),
  loops: z
    .object({ presence: byLink, busy: byLink, counted: z.array(byVehicle(amount)).max(MAX_LINKS) })
    .nullish(),
};

const rules = z.enum(RULE_NAMES);
const observation = z.object({ rules, plan, elapsed: amount, ...traffic });
const situation = z.object({ observation });

const row = z.object({
  rules,
  plan: plan.optional(),
  episode_id: z.string().optional(),
  signal_id: z.string(),
  green_elapsed: amount,
  ...traffic,
});

/** The plan of a signal in a stored episode. */
export type FindPlan = (episodeId: string, signalId: string) => Promise<SignalPlan>;

function refusal(fault: string): GreenforkError {
  return new GreenforkError('bad-state', `The state ${fault}. ${OBSERVATION_HINT}`);
}

function planFrom({
  guards,
  max_red: maxRed = guards?.max_red,
  ...rest
}: z.infer<typeof plan>): SignalPlan {
  // The times of crossings concern the rules alone.
  return {
    id: '',
    ...rest,
    guards: typeof maxRed === 'number' ? { max_red: maxRed, crossings: [] } : null,
  };
}

function checkLengths(part: string, lists: object, wanted: number, what: string): void {
  for (const [name, list] of Object.entries(lists))
    if (Array.isArray(list) && list.length !== wanted)
      throw refusal(
        `has ${list.length} entries in ${part}.${name}, and needs ${wanted}: one for each ${what}`,
      );
}

/** The lists must fit each other, since the features index one by another. */
function checked(given: Observation): Observation {
  const {
    plan: { greens, storage, cramped, loops: sites },
    links,
    vehicles,
    upstream,
    loops,
  } = given;
  const count = greens[0]?.state.length ?? 0;
  if (greens.some(({ state }) => state.length !== count))
    throw refusal('has greens with different numbers of letters in plan.greens');
  if (given.phase >= greens.length)
    throw refusal(
      `has the phase ${given.phase}, and its greens are numbered from 0 to ${greens.length - 1}`,
    );
  checkLengths('links', links, count, "letter of a green's state");
  checkLengths('plan', { storage }, count, 'link');
  checkLengths('vehicles', vehicles, vehicles.link.length, 'of vehicles.link');
  checkLengths('upstream', upstream, upstream.link.length, 'of upstream.link');
  const hasRecord = Object.values(loops).some(({ length }) => length > 0);
  checkLengths('loops', loops, hasRecord ? (sites?.length ?? 0) : 0, 'of plan.loops');
  const indices = {
    'links.lane': links.lane,
    'vehicles.link': vehicles.link,
    'upstream.link': upstream.link,
    'plan.cramped': cramped ?? [],
    'plan.loops': (sites ?? []).map(({ link }) => link),
  };
  for (const [name, list] of Object.entries(indices)) {
    const stray = list.find((link) => link >= count);
    if (stray !== undefined)
      throw refusal(`has ${stray} in ${name}, and its links are numbered from 0 to ${count - 1}`);
  }
  // A queue is estimated as a loop's rate of arrivals over the time for which it has been covered.
  const estimated = loops.counted.reduce(
    (total, { length }, loop) =>
      total + (length * (loops.presence[loop] ?? 0)) / (LOOP_MEMORY_MS / 1000),
    0,
  );
  if (estimated > MAX_VEHICLES)
    throw refusal(`has loops that stand for more than the limit of ${MAX_VEHICLES} vehicles`);
  return given;
}

function assembled(
  rulesName: RulesName,
  signalPlan: SignalPlan,
  elapsed: number,
  parts: z.infer<z.ZodObject<typeof traffic>>,
): Observation {
  const seen = trafficIn({ ...parts, sim_time: 0, green_elapsed: elapsed });
  return checked({ rules: RULES[rulesName], plan: signalPlan, ...seen });
}

/** Tells the forms apart by their keys. A view's state has none of these. */
const outline = z.object({
  observation: z.unknown().optional(),
  links: z.unknown().optional(),
  signal_id: z.unknown().optional(),
  prompt: z.string().optional().catch(undefined),
  view: z.string().optional().catch(undefined),
});

export interface GivenState {
  /** Of a row: its prompt, and the view that it is in, if the row says. */
  readonly prompt?: string | undefined;
  readonly view?: string | undefined;
  /** Set if the state holds an observation. */
  readonly observe?: () => Promise<Observation>;
}

/** What there is in some text. It is checked only when it is observed. */
export function givenState(text: string, findPlan: FindPlan): GivenState {
  // `sql --json` prints a list, even of one row.
  const [only] = readJson(text, z.tuple([z.record(z.string(), z.unknown())])) ?? [];
  const json = only ? JSON.stringify(only) : text;
  const { prompt, view, ...keys } = readJson(json, outline) ?? {};
  const source = { what: 'The state', code: 'bad-state', hint: OBSERVATION_HINT } as const;
  const observeRow = async (): Promise<Observation> => {
    const { episode_id: episodeId, signal_id: signalId, ...stored } = parseJson(json, row, source);
    const found = stored.plan
      ? planFrom(stored.plan)
      : episodeId && (await findPlan(episodeId, signalId));
    if (!found) throw refusal('is a row with neither its episode_id nor a plan');
    return assembled(stored.rules, found, stored.green_elapsed, stored);
  };
  const observeLive = (): Promise<Observation> => {
    const live =
      'observation' in keys
        ? parseJson(json, situation, source).observation
        : parseJson(json, observation, source);
    return Promise.resolve(assembled(live.rules, planFrom(live.plan), live.elapsed, live));
  };
  // An imported row has null for its links.
  const hasTraffic = 'observation' in keys || ('links' in keys && keys.links !== null);
  if (!hasTraffic) return { prompt, view };
  return { prompt, view, observe: 'signal_id' in keys ? observeRow : observeLive };
}
