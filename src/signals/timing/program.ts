/** A fixed-time program, to and from SUMO's `<tlLogic>`. Times are in seconds. */
import { sumBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { programOf } from '../../sumo/scenario/programs.ts';
import { element, parseTime, type XmlElement } from '../../sumo/scenario/xml.ts';
import { cycleOf, type ProgramPhase } from '../control/phase-cycle.ts';

export interface FixedPhase extends Omit<ProgramPhase, 'next' | 'alternatives'> {
  readonly name?: string | undefined;
}

export interface FixedProgram {
  readonly id: string;
  /** A time of the scenario's clock at which the first phase begins. */
  readonly offset: number;
  readonly phases: readonly FixedPhase[];
}

/** The place of a time within a period, from 0 up. */
export function within(period: number, time: number): number {
  return ((time % period) + period) % period;
}

export function cycleTime({ phases }: Pick<FixedProgram, 'phases'>): number {
  // SUMO counts milliseconds, and sums of tenths would otherwise miss a whole second.
  return Math.round(1000 * sumBy(phases, ({ duration }) => duration)) / 1000;
}

/** The phases that a program repeats, at their planned lengths. */
export function fixedProgramOf(logic: XmlElement): FixedProgram {
  const { signalId, phases } = programOf(logic);
  return {
    id: signalId,
    offset: parseTime(logic.attributes.offset) ?? 0,
    phases: cycleOf(phases).map((index) => at(phases, index)),
  };
}

/** A static program ignores the limits of its phases. They stay for whoever retimes or controls it next. */
export function logicOf({ id, offset, phases }: FixedProgram, programID: string): XmlElement {
  return element(
    'tlLogic',
    { id, type: 'static', programID, offset },
    phases.map(({ duration, state, minDuration, maxDuration, name }) =>
      element('phase', { duration, state, minDur: minDuration, maxDur: maxDuration, name }),
    ),
  );
}
