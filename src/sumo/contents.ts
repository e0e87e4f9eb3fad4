import { GreenforkError, messageOf } from '../base/errors.ts';
import { departures, type Span } from './demand.ts';
import type { Scenario, ScenarioFile } from './scenario.ts';
import { parseTime, parseXml, type XmlElement, XmlLimitError } from './xml.ts';

/** How long a flow without an end runs, in a scenario that names none. In seconds. */
const OPEN_ENDED_LENGTH = 3600;

/** Time for the last trips to arrive, in a scenario that names no end. */
const RUN_OUT = 600;

export interface Program {
  readonly signalId: string;
  readonly programId: string;
  readonly phases: readonly {
    readonly state: string;
    readonly duration: number;
    readonly minDuration: number | undefined;
    readonly maxDuration: number | undefined;
    readonly next: number | undefined;
  }[];
}

/** What Greenfork needs to know of a scenario's files. */
export interface ScenarioContents {
  readonly window: Span;
  /** One span for each trip or flow that sends vehicles within the window. */
  readonly departures: readonly Span[];
  readonly programs: readonly Program[];
}

/** A file is not XML that Greenfork can read. SUMO may have a better description of the fault. */
export class UnreadableFile extends GreenforkError {}

export function parseScenarioFile(file: ScenarioFile, keep?: readonly string[]): XmlElement {
  try {
    return parseXml(file.bytes, keep);
  } catch (error) {
    const Kind = error instanceof XmlLimitError ? GreenforkError : UnreadableFile;
    throw new Kind('bad-scenario', `${file.path} cannot be read: ${messageOf(error)}`);
  }
}

function programOf({ attributes, children }: XmlElement): Program {
  const phases = children
    .filter(({ name }) => name === 'phase')
    .map(({ attributes: { state, duration, minDur, maxDur, next } }) => ({
      state: state ?? '',
      duration: parseTime(duration) ?? 0,
      minDuration: parseTime(minDur),
      maxDuration: parseTime(maxDur),
      next: next === undefined ? undefined : parseInt(next, 10),
    }));
  return { signalId: attributes.id ?? '', programId: attributes.programID ?? '', phases };
}

/** The smallest span that holds all of `spans`. */
export function hull(spans: readonly Span[]): Span {
  return spans.reduce(
    (all, span) => ({ begin: Math.min(all.begin, span.begin), end: Math.max(all.end, span.end) }),
    { begin: Infinity, end: -Infinity },
  );
}

export function readContents({ options, files }: Scenario): ScenarioContents {
  const time = (name: string): number | undefined =>
    parseTime(options.find((option) => option.name === name)?.value);
  const roots = files
    .filter(({ option }) => ['net-file', 'route-files', 'additional-files'].includes(option))
    .map((file) => parseScenarioFile(file, file.option === 'net-file' ? ['tlLogic'] : undefined));
  const begin = time('begin') ?? 0;
  const all = roots.flatMap((root) => departures(root, { begin, end: Infinity }));
  const statedEnd = time('end') ?? -1;
  const impliedEnd = all.reduce(
    (latest, span) =>
      Math.max(
        latest,
        Number.isFinite(span.end)
          ? span.end + RUN_OUT
          : Math.max(begin, span.begin) + OPEN_ENDED_LENGTH,
      ),
    begin + RUN_OUT,
  );
  const end = statedEnd < 0 ? impliedEnd : statedEnd;
  return {
    window: { begin, end },
    departures: all
      .filter((span) => span.end >= begin && span.begin < end)
      .map((span) => ({ begin: Math.max(span.begin, begin), end: Math.min(span.end, end) })),
    programs: roots
      .flatMap((root) => root.children)
      .filter(({ name }) => name === 'tlLogic')
      .map(programOf)
      // One without phases only sets the offset of an earlier one.
      .filter(({ phases }) => phases.length > 0),
  };
}
