import { DEFAULT_SETTINGS } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { isDefinition, startOf } from '../scenario/demand.ts';
import type { Program } from '../scenario/programs.ts';
import {
  formatXml,
  parseTime,
  parseXml,
  withAttributes,
  type XmlElement,
} from '../scenario/xml.ts';

/** Repairs what SUMO writes into a state file and then cannot read. A second pass changes nothing. */
export function loadableState(state: string): string {
  return (
    state
      // The comment holds the date, and the same state must have the same hash.
      .replace(/<!--[^]*?-->\s*/, '')
      // A SUMO without its data folder would look this schema up, and fail where it cannot.
      .replace(/ xsi:noNamespaceSchemaLocation="[^"]*"/, '')
      // Lights that were set from outside are saved as a program that no network has.
      .replace(/^ *<tlLogic [^>]*programID="online"[^>]*\/>\r?\n/gm, '')
      // SUMO 1.15 draws anew which vehicles reroute, and corrupts its memory over one that did not.
      .replace(
        /(?<!"has\.rerouting\.device" value="false"\/>)<device id="routing_[^"]*" state="0"\/>/g,
        '<param key="has.rerouting.device" value="false"/>$&',
      )
      // SUMO 1.15 saves the rate of a Poisson flow as a negative period.
      .replace(/(<flowState [^>]* period=")-([\d.]+)"/g, '$1exp($2)"')
  );
}

/** SUMO then keeps the random generators as its `--seed` has set them. */
export function withoutGenerators(state: string): string {
  return state.replace(/<rngState [^]*<\/rngState>/, '');
}

/** Puts each program at the start of its phase that shows the signal's `lights`, if it has one. */
export function withLights(
  state: string,
  programs: readonly Program[],
  lights: ReadonlyMap<string, string>,
  nowMs: number,
): string {
  return state.replace(/<tlLogic [^>]*\/>\r?\n/g, (line) => {
    const logic = parseXml(Buffer.from(line));
    const { id = '', programID } = logic.attributes;
    const { phases = [] } =
      programs.findLast((p) => p.signalId === id && p.programId === programID) ?? {};
    const index = phases.findIndex((phase) => phase.state === lights.get(id));
    const seconds = phases[index]?.duration;
    if (seconds === undefined) return line;
    // Newer releases also store when the phase ends.
    const until = logic.attributes.until && String(nowMs + Math.round(seconds * 1000));
    return formatXml(withAttributes(logic, { phase: String(index), duration: '0', until }));
  });
}

/** Plain `sumo` has 64 generators for its lanes, and refuses a state that has more. */
export function withDefaultGenerators(state: string): string {
  return state.replace(/^ *<rngLane index="(\d+)"[^>]*>\r?\n/gm, (line, index: string) =>
    Number(index) < DEFAULT_SETTINGS.generators ? line : '',
  );
}

/** By default SUMO reads a route file up to this many seconds ahead, and one departure further. */
const READ_AHEAD = 200;

/**
 * Cuts a route file down to what SUMO had yet to read when it saved a state. With the whole file,
 * a flow or a waiting car that is over would start again. All types and routes stay.
 */
export function unreadAfter(state: string): (routes: XmlElement) => XmlElement {
  const saved = parseXml(Buffer.from(state), ['vehicle', 'flowState', 'transportables']);
  const now = parseTime(saved.attributes.time) ?? 0;
  const members = saved.children.flatMap((one) =>
    one.name === 'transportables' ? one.children : one,
  );
  const ids = new Set(members.map(({ attributes }) => attributes.id));
  const isSaved = ({ attributes: { id = '' } }: XmlElement): boolean =>
    ids.has(id) || ids.has(`${id}.0`);
  return (routes) => {
    const starts = routes.children.map((child) => startOf(child) ?? NaN);
    // What precedes these was read too, though `scale` may have left it out.
    const read = routes.children.findLastIndex(
      (child, index) => at(starts, index) <= now + READ_AHEAD && isSaved(child),
    );
    const next = starts.findIndex((start, index) => start >= now && index > read);
    const isUnread = (child: XmlElement, index: number): boolean =>
      next >= 0 && index >= next && !(at(starts, index) < now) && !isSaved(child);
    const children = routes.children.filter(
      (child, index) => isDefinition(child) || isUnread(child, index),
    );
    return { ...routes, children };
  };
}

/** Newer releases skip all departures up to the last that they had read, and so some that they had not. */
export function withoutReadingTime(state: string): string {
  return state.replace(/ loaderTime="[^"]*"/, '');
}
