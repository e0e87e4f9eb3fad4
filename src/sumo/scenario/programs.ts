import { stagesOfRings } from './nema.ts';
import { parseTime, type XmlElement } from './xml.ts';

export interface Program {
  readonly signalId: string;
  readonly programId: string;
  /** SUMO's name for its kind of control, such as `static` or `actuated`. */
  readonly type: string;
  readonly phases: readonly {
    readonly state: string;
    readonly duration: number;
    readonly minDuration: number | undefined;
    readonly maxDuration: number | undefined;
    readonly next: number | undefined;
    readonly alternatives: readonly number[];
  }[];
}

/** Reads a `<tlLogic>`, with SUMO's defaults. */
export function programOf(logic: XmlElement): Program {
  const { id = '', programID = '<unknown>', type = 'static' } = logic.attributes;
  const written = logic.children.filter(({ name }) => name === 'phase').map((p) => p.attributes);
  const phases = (type === 'NEMA' ? stagesOfRings(logic) : written).map((phase) => {
    const [next, ...others] = (phase.next?.match(/-?\d+/g) ?? []).map(Number);
    return {
      state: phase.state ?? '',
      duration: parseTime(phase.duration) ?? 0,
      minDuration: parseTime(phase.minDur),
      maxDuration: parseTime(phase.maxDur),
      next,
      // Only an actuated program chooses. The others always take the first.
      alternatives: type === 'actuated' ? others : [],
    };
  });
  return { signalId: id, programId: programID, type, phases };
}
