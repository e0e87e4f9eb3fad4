/** What each mode of a task would have led to, from the same state. */
import { type Measures, MODES, type Offload, type Revision } from '../../schemas/edge.ts';
import { at } from '../base/collections.ts';
import type { OnProgress } from '../base/process-pool.ts';
import { type CalibratedSite, type Outcome, queuesIn, slotIn } from './engine.ts';
import type { Episodes } from './episodes.ts';
import { linkOf, NOWHERE } from './geometry.ts';
import { meanMeasures, measuresIn, planIn, type Play, play, type SlotResult } from './playing.ts';
import { Draft } from './search/draft.ts';
import { revisionsOf } from './search/revisions.ts';
import { actionFor, modeOf, type Sizes } from './sizes.ts';
import { weightsOf } from './weights.ts';

export interface Labelled extends SlotResult {
  /** By environment. */
  readonly offloads: readonly (readonly Offload[])[];
}

/**
 * In every environment at once, one labelled task takes the option that is given for it. All other actions, in that
 * slot and in those that follow, stay the main run's, so the branches differ in that one choice alone.
 */
async function branch(
  sizes: Sizes,
  window: readonly SlotResult[],
  row: number,
  options: readonly (number | undefined)[],
): Promise<Measures[]> {
  const first = at(window, 0);
  const means = (outcomes: readonly Outcome[]): Measures[] =>
    options.map((_, environment) =>
      meanMeasures(outcomes.map((outcome) => measuresIn(outcome, environment))),
    );
  const changes = options.flatMap((option, environment) => {
    const task = at(first.labelledTasks, environment)[row];
    const isChanged = task && option !== undefined && option !== task.option;
    return isChanged ? [[task.index, actionFor(option, sizes)] as const] : [];
  });
  if (changes.length === 0) return means(window.map(({ outcome }) => outcome));
  const offloading = first.actions.offloading.slice();
  for (const [index, action] of changes) offloading[index] = action;
  const outcomes = [await first.staged.step(first.before, { ...first.actions, offloading })];
  for (const { staged, actions } of window.slice(1))
    outcomes.push(await staged.step(at(outcomes, outcomes.length - 1).queues, actions));
  return means(outcomes);
}

/** By environment and labelled task. */
function revisionsIn(site: CalibratedSite, played: SlotResult): Revision[][][] {
  const { slot } = played.staged;
  const weights = weightsOf(site);
  return played.labelledTasks.map((tasks, environment) => {
    const before = queuesIn(played.before, slot.batch, environment);
    const situation = { site, weights, slot: slotIn(slot, environment), before };
    const draft = new Draft(situation, planIn(played.actions, site.sizes, environment));
    const places = new Set(tasks.map(({ index }) => index % site.sizes.offloading));
    return draft.tasks
      .filter(({ place }) => places.has(place))
      .map((task) => revisionsOf(draft, task));
  });
}

/** A draft knows only the even allocation, so rows under any other have no revisions. */
async function labelFirst(
  site: CalibratedSite,
  window: readonly SlotResult[],
  isEven: boolean,
): Promise<Labelled> {
  const { sizes } = site;
  const first = at(window, 0);
  const revisions = isEven ? revisionsIn(site, first) : [];
  const offloads = first.labelledTasks.map((tasks) =>
    tasks.map(({ facts, option, prospects }): Offload => ({
      ...facts,
      // A server that is not there means local.
      mode: modeOf(
        linkOf(first.staged.slot.geometry, facts.client, option) === NOWHERE ? 0 : option,
        sizes,
      ),
      option,
      horizon: window.length,
      prospects,
      outcomes: [],
      revisions: isEven ? [] : null,
    })),
  );
  for (let row = 0; offloads.some(({ length }) => row < length); row++)
    for (const [index, mode] of MODES.entries()) {
      const inTurn = offloads.map((rows) => rows[row]?.prospects[index]?.option);
      const revised = offloads.map((_, environment) =>
        revisions[environment]?.[row]?.find((revision) => revision.mode === mode),
      );
      const options = revised.map((revision) => revision?.option);
      const outcomes = await branch(sizes, window, row, inTurn);
      const isKnown = options.every((option, environment) =>
        [undefined, inTurn[environment]].includes(option),
      );
      const ofRevised = isKnown ? outcomes : await branch(sizes, window, row, options);
      for (const [environment, rows] of offloads.entries()) {
        const revision = revised[environment];
        const { reward } = at(ofRevised, environment);
        rows[row]?.outcomes.push({ mode, ...at(outcomes, environment) });
        if (revision) rows[row]?.revisions?.push({ ...revision, reward });
      }
    }
  return { ...first, offloads };
}

/** Plays the episodes, and gives each slot once `horizon` slots from it have passed. The last ones have fewer. */
export async function* labelled(
  episodes: Episodes,
  how: Play,
  horizon: number,
  onProgress?: OnProgress,
): AsyncGenerator<Labelled> {
  const window = [] as SlotResult[];
  const { site } = episodes;
  for await (const played of play(episodes, how, onProgress)) {
    window.push(played);
    while (window.length >= (played.index === site.parameters.slots - 1 ? 1 : horizon)) {
      yield await labelFirst(site, window, !how.policy.allocate);
      await episodes.release(at(window.splice(0, 1), 0).index + 1);
    }
  }
}
