/** How a plan's file fits in with a scenario's own programs. */
import { readContents } from '../../sumo/scenario/contents.ts';
import { element, withAttributes, type XmlElement } from '../../sumo/scenario/xml.ts';
import type { World } from '../episode/world.ts';

export interface PlanLoading {
  /** One that is free: SUMO refuses two programs of one name, and the scenario may load an earlier plan. */
  readonly programId: string;
  /** The signals that plain SUMO would switch away from a plan. */
  readonly overridden: readonly string[];
  /** A plan under which the scenario runs as it does without one. */
  readonly unchanged: readonly XmlElement[];
}

export function planLoadingOf({ scenario, window, signals }: World, name: string): PlanLoading {
  const { programs, switchedSignals } = readContents(scenario, window.begin);
  let programId = name;
  for (let count = 2; programs.some((program) => program.programId === programId); count++)
    programId = `${name}-${count}`;
  const overridden = signals
    .map(({ plan }) => plan.id)
    .filter((id) => switchedSignals.includes(id));
  const unchanged = signals.flatMap(({ plan: { id }, written }) => {
    if (!written) return [];
    if (!overridden.includes(id)) return [withAttributes(written.logic, { programID: programId })];
    // A copy would take the place of its other programs too, so this only states its offset again.
    const { programID, offset = '0' } = written.logic.attributes;
    return [element('tlLogic', { id, programID, offset })];
  });
  return { programId, overridden, unchanged };
}
