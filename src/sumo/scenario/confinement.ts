import { GreenforkError } from '../../base/errors.ts';
import { fileReadBy, MAY_READ_FILE } from './includes.ts';
import { mayHoldDemand, parseToChange, type ScenarioFile } from './scenario-file.ts';
import { withAttributes, type XmlElement } from './xml.ts';

const DETECTOR =
  /^(e[123]Detector|(instantI|i)nductionLoop|(laneArea|entryExit)Detector|(route|vType)Probe)$/;

/** A network or a state is large, and is copied as it is unless its text has one of these. */
const MAY_NEED_CHANGE = new RegExp(
  `${MAY_READ_FILE.source}|file["']|\\s(file|dest|timeToTeleport\\w*)\\s*=|PHEMlight`,
);

function changesTo({ name, attributes }: XmlElement): XmlElement['attributes'] | undefined {
  if (DETECTOR.test(name)) return { file: 'NUL' };
  if (name === 'edgeData' || name === 'laneData') return { file: 'NUL', edgesFile: undefined };
  if (name === 'timedEvent') return { dest: 'NUL' };
  if (name === 'calibrator') return { output: undefined };
  if (name === 'param' && /^(.*\.)?file$/.test(attributes.key ?? '')) return { value: 'NUL' };
  if (name !== 'vType') return undefined;
  // PHEMlight reads a folder of its own, only to report emissions.
  const emissions = attributes.emissionClass?.startsWith('PHEMlight') && {
    emissionClass: undefined,
  };
  return { timeToTeleport: undefined, timeToTeleportBidi: undefined, ...(emissions || {}) };
}

/** An element that writes no file and teleports no waiting vehicle. */
export function confined(element: XmlElement): XmlElement {
  const changes = changesTo(element);
  const changed = changes ? withAttributes(element, changes) : element;
  return { ...changed, children: element.children.map(confined) };
}

function findReader(element: XmlElement): XmlElement | undefined {
  return fileReadBy(element) === undefined
    ? element.children.map(findReader).find(Boolean)
    : element;
}

/** Parses a file, unless it can be copied as it is. */
export function parseToConfine(file: ScenarioFile): XmlElement | undefined {
  const root = parseToChange(file, mayHoldDemand(file) ? undefined : MAY_NEED_CHANGE);
  // Reading a configuration leaves none of these, but a scenario may also come from a log.
  const reader = root && findReader(root);
  if (!reader) return root;
  const message = `A <${reader.name}> in ${file.path} reads a file that is no part of the scenario. Put that file's content in its place.`;
  throw new GreenforkError('bad-scenario', message);
}
