import { GreenforkError, messageOf } from '../../base/errors.ts';
import { type Keep, mentions, parseXml, type XmlElement, XmlLimitError } from './xml.ts';

export interface ScenarioFile {
  /** The SUMO option that loads it, such as `route-files`. */
  readonly option: string;
  /** Where it came from, for messages. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** SUMO takes vehicles, their types and their routes from files of both kinds. */
export function mayHoldDemand({ option }: ScenarioFile): boolean {
  return option === 'route-files' || option === 'additional-files';
}

/** A file is not XML that Greenfork can read. SUMO may have a better description of the fault. */
class UnreadableFile extends GreenforkError {}

/** Names the file in any error of `read`. */
export function reading<T>({ path }: ScenarioFile, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const Kind = error instanceof XmlLimitError ? GreenforkError : UnreadableFile;
    throw new Kind('bad-scenario', `${path} cannot be read: ${messageOf(error)}`);
  }
}

export function parseScenarioFile(file: ScenarioFile, keep?: Keep): XmlElement {
  return reading(file, () => parseXml(file.bytes, keep));
}

/**
 * Parses a file that may need changing, which is any file or one whose text has `sign`. One that
 * cannot be read is left for SUMO to describe.
 */
export function parseToChange(file: ScenarioFile, sign?: RegExp): XmlElement | undefined {
  try {
    return reading(file, () =>
      !sign || mentions(file.bytes, sign) ? parseXml(file.bytes) : undefined,
    );
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}
