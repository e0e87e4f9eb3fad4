/** An additional file of signal programs, which runs in place of a scenario's own. */
import { readFile, stat } from 'node:fs/promises';
import { refuse } from '../../base/errors.ts';
import { unlessMissing } from '../../base/files.ts';
import { contentId } from '../../base/hash.ts';
import { confined } from './confinement.ts';
import { withIncludes } from './includes.ts';
import { hasPhases } from './programs.ts';
import { parseScenarioFile } from './scenario-file.ts';
import { descendantsOf, formatXml, MAX_XML_BYTES, withAttributes, type XmlElement } from './xml.ts';

export const PLAN_NAME = /\.xml(\.gz)?$/i;

export interface TimingPlan {
  /** Depends on the programs alone. */
  readonly id: string;
  /** What messages call it. */
  readonly name: string;
  /** Its `<tlLogic>` elements, and the timetables that switch between them. */
  readonly programs: readonly XmlElement[];
}

const PLAN_ELEMENTS = ['tlLogic', 'WAUT', 'wautJunction'];

export function timingPlanOf(name: string, programs: readonly XmlElement[]): TimingPlan {
  return { id: `plan:${contentId(programs.map(formatXml))}`, name, programs };
}

export async function readTimingPlan(path: string): Promise<TimingPlan> {
  const found = await unlessMissing(stat(path));
  if (!found?.isFile())
    refuse(`There is no file ${path}. \`greenfork retime\` writes such a plan with --out.`);
  if (found.size > MAX_XML_BYTES)
    refuse(`${path} is larger than ${MAX_XML_BYTES / 2 ** 20} MiB. Keep only its <tlLogic>s.`);
  const file = withIncludes({ option: 'additional-files', path, bytes: await readFile(path) });
  const programs = descendantsOf(parseScenarioFile(file))
    .filter(({ name }) => PLAN_ELEMENTS.includes(name))
    .map(confined);
  if (programs.length === 0)
    refuse(`${path} holds no <tlLogic>. Give an additional file with the signals' programs.`);
  return timingPlanOf(path, programs);
}

/**
 * A plan's elements, to load after a scenario's. SUMO refuses a second program of one name, and
 * netedit saves an edited program under its old one. So those that no timetable names are renamed.
 */
export function elementsToLoad({ programs }: TimingPlan): XmlElement[] {
  if (programs.some(({ name }) => name !== 'tlLogic')) return [...programs];
  const keyOf = ({ attributes }: XmlElement): string =>
    JSON.stringify([attributes.id, attributes.programID]);
  const defined = new Set(programs.filter(hasPhases).map(keyOf));
  return programs.map((logic) =>
    defined.has(keyOf(logic))
      ? withAttributes(logic, { programID: `greenfork-${logic.attributes.programID ?? 'plan'}` })
      : logic,
  );
}
