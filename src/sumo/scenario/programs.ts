import { stagesOfRings } from './nema.ts';
import { parseTime, withAttributes, type XmlElement } from './xml.ts';

export interface Program {
  readonly signalId: string;
  readonly programId: string;
  /** SUMO's name for its kind of control, such as `static` or `actuated`. */
  readonly type: string;
  /** As it is written. */
  readonly logic: XmlElement;
  readonly phases: readonly {
    readonly name?: string | undefined;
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
      ...(phase.name !== undefined && { name: phase.name }),
      state: phase.state ?? '',
      duration: parseTime(phase.duration) ?? 0,
      minDuration: parseTime(phase.minDur),
      maxDuration: parseTime(phase.maxDur),
      next,
      // Only an actuated program chooses. The others always take the first.
      alternatives: type === 'actuated' ? others : [],
    };
  });
  return { signalId: id, programId: programID, type, logic, phases };
}

export function hasPhases({ children }: XmlElement): boolean {
  return children.some(({ name }) => name === 'phase');
}

/** The programs of some elements, in order. A `<tlLogic>` without phases sets the offset of an earlier one. */
export function programsIn(elements: readonly XmlElement[]): Program[] {
  const logics: XmlElement[] = [];
  for (const logic of elements.filter(({ name }) => name === 'tlLogic')) {
    const { id, programID, offset } = logic.attributes;
    if (hasPhases(logic)) logics.push(logic);
    else if (offset !== undefined) {
      const place = logics.findLastIndex(
        ({ attributes }) => attributes.id === id && attributes.programID === programID,
      );
      const earlier = logics[place];
      if (earlier) logics[place] = withAttributes(earlier, { offset });
    }
  }
  return logics.map(programOf).filter(({ phases }) => phases.length > 0);
}

/**
 * The signal, if any, whose program an element chooses whatever was loaded last: a WAUT's junction
 * does, and so does the `<tlLogic>` of a saved state, which alone says what phase it is in.
 */
export function signalsSwitchedBy({ name, attributes }: XmlElement): string[] {
  const { junctionID, id, phase } = attributes;
  if (name === 'wautJunction' && junctionID !== undefined) return [junctionID];
  return name === 'tlLogic' && phase !== undefined && id !== undefined ? [id] : [];
}
