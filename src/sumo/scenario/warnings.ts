import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { uniq } from 'es-toolkit';
import { startOf } from './demand.ts';
import type { XmlElement } from './xml.ts';

/** Something that changes what a scenario's results mean. */
export interface Warning {
  /** The same for all that say the same of other vehicles, signals or times. */
  readonly kind: string;
  readonly message: string;
}

const MOST_QUOTED = 3;

const UNSORTED = 'Some departures are out of order, and are left out';

/**
 * SUMO's warnings that matter, by what they mean for a result. The rest are of outputs, hard
 * braking and the like.
 */
const MEANINGS: readonly (readonly [RegExp, string])[] = [
  [/should be sorted by departure/, UNSORTED],
  [/^Missing green phase/, 'A link never gets green, so whoever needs it waits for ever'],
  [/^Missing yellow phase/, 'A green ends without yellow, so vehicles brake hard or run the red'],
  [/^Unsafe green phase/, 'Two links have protected green into one lane, so vehicles may collide'],
  [
    /actuated tlLogic .* no controlling detector/,
    'Actuated control has no usable detector for some links, so their traffic extends no green',
  ],
  [/collision with|^Collision of/, 'There were collisions, which can pass for a shorter queue'],
  [/^Teleporting(?!.*collision)/, 'SUMO teleported someone, which can pass for a shorter queue'],
  [/^Person .* is jammed/, 'People were stuck for so long that SUMO let them push through'],
  [
    /^(No (connection|route)|Removing (vehicle|person|container)|Cannot keep destination)|has no valid route|will not be able to depart|is not allowed (to depart|on source edge)/,
    'Some trips cannot be made as they are written, and are cut short or left out',
  ],
  [
    /skips stop|^Ignoring (unordered )?stop|could not find an alternative parking/i,
    'Some planned stops are not made',
  ],
  [/aborted waiting|aborts waiting/, 'Someone waited for a ride or a rider that never came'],
  [
    /^Unknown vehicle class/,
    'This SUMO does not know a class of vehicle, so some roads allow other traffic',
  ],
  [/^State was written|^Ignoring program/, 'The loaded state does not fit the scenario'],
];

function quoting(meaning: string, lines: readonly string[]): Warning {
  const more = lines.length > MOST_QUOTED ? [`and ${lines.length - MOST_QUOTED} more`] : [];
  const quoted = [...lines.slice(0, MOST_QUOTED), ...more].map((line) => `\n  ${line}`);
  return { kind: meaning, message: `${meaning}. SUMO says:${quoted.join('')}` };
}

/** Reads SUMO's `--error-log`, and gives one warning of each kind. */
export async function readWarnings(path: string): Promise<Warning[]> {
  const lines = uniq((await readFile(path, 'utf8')).match(/(?<=^Warning: ).*/gm) ?? []);
  return MEANINGS.flatMap(([pattern, meaning]) => {
    const matching = lines.filter((line) => pattern.test(line));
    return matching.length === 0 ? [] : [quoting(meaning, matching)];
  });
}

/** What a route file lists after something that departs later. Public transport may come early. */
function outOfOrder(routes: XmlElement): XmlElement[] {
  let latest = -Infinity;
  return routes.children.filter((element) => {
    const start = startOf(element);
    if (start === undefined || element.name === 'interval') return false;
    if (start < latest) return true;
    if (element.attributes.line === undefined) latest = start;
    return false;
  });
}

/** SUMO tells of these only when it gets to them, and not at all in an episode, whose trips are sorted. */
export function orderWarnings(files: readonly { path: string; root: XmlElement }[]): Warning[] {
  const faults = files.flatMap(({ path, root }) => {
    const late = outOfOrder(root);
    const first = late[0]?.attributes.id;
    return first === undefined
      ? []
      : [`${basename(path)} has ${late.length} out of order, from '${first}' on.`];
  });
  const message = `Route files should be sorted by departure time, and ${faults.join(' ')} SUMO ignores those, and so does \`evaluate\`; training episodes sort them in. Sort them with SUMO's sort_routes.py.`;
  return faults.length === 0 ? [] : [{ kind: UNSORTED, message }];
}

export function endlessWarning(end: number): Warning {
  const message = `A flow goes on for ever, and the scenario has no end within a week, so runs stop at ${end} s. Give the .sumocfg an end, or \`evaluate\` an --end.`;
  return { kind: 'endless', message };
}
