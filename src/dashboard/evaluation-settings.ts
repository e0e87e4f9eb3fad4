// Which evaluations may be ranked together, and what their settings are in words.
import { IS_VALIDATION, type Outline, type PeopleWeights } from '../../schemas/evaluations.ts';
import type { RulesName } from '../../schemas/signals.ts';
import { counted, percent } from '../base/format.ts';

/** The columns of a `StoredSetting`, in a query that groups runs by `settingSql`. */
export const SETTING_COLUMNS = `min(scenario) AS scenario, min(scale) AS scale, any_value(outline) AS outline,
      bool_or(plans_hash <> '') AS has_own_plans, bool_or(resampled) AS resampled, min(backend) AS backend,
      min(teleport) AS teleport, min(max_red) AS max_red, min(dead_loops) AS dead_loops, min(missed_counts) AS missed_counts,
      any_value(people) AS people, min(sumo_version) AS sumo_version, min(generator_version) AS generator_version,
      bool_or(${IS_VALIDATION}) AS is_validation`;

export interface StoredSetting {
  readonly setting: string;
  /** Null where only SUMO's control and fixed plans ran, or the rules are no part of the setting. */
  readonly rules: RulesName | null;
  readonly scenario: string;
  readonly scale: number;
  readonly outline: Outline | null;
  readonly has_own_plans: boolean;
  readonly resampled: boolean;
  readonly backend: string;
  readonly teleport: number | null;
  readonly max_red: number | null;
  readonly dead_loops: number | null;
  readonly missed_counts: number | null;
  readonly people: PeopleWeights | null;
  readonly sumo_version: string;
  readonly generator_version: number;
  readonly is_validation: boolean;
}

export interface Setting extends StoredSetting {
  readonly value: string;
  /** The scenario, what is unusual, and what tells it from the scenario's other settings. */
  readonly label: string;
  /** All of it. */
  readonly description: string;
}

type Phrase = string | false | null;

const said = (phrases: readonly Phrase[]): string[] =>
  phrases.filter((phrase): phrase is string => Boolean(phrase));

function peopleInWords(people: PeopleWeights): string {
  const { carOccupancy, busOccupancy, riderWeight, pedestrianWeight } = people;
  return `${carOccupancy} people a car and ${busOccupancy} a bus, riders × ${riderWeight}, pedestrians × ${pedestrianWeight}`;
}

function unusualIn(stored: StoredSetting): string[] {
  const pace = stored.outline?.pace;
  return said([
    stored.rules === 'free' && 'free rules',
    pace ? `a decision every ${pace.interval} s with yellows of ${pace.yellow} s` : null,
    stored.outline?.guarded === false && 'no guards',
    stored.has_own_plans && !stored.outline && 'own signal settings',
    stored.scale !== 1 && `demand × ${stored.scale}`,
    stored.resampled && 'resampled departures',
    stored.teleport !== null && `teleports after ${stored.teleport} s`,
    stored.max_red !== null && `reds up to ${stored.max_red} s`,
    stored.dead_loops ? `${percent(stored.dead_loops)} of loops dead` : null,
    stored.missed_counts ? `${percent(stored.missed_counts)} of counts missed` : null,
    stored.people && peopleInWords(stored.people),
    stored.backend !== 'fork' && `${stored.backend} back end`,
    stored.is_validation && 'validation seeds',
  ]);
}

/** What every run has. Each aspect has its own place in the list. */
function usualIn({ outline, sumo_version, generator_version }: StoredSetting): (string | null)[] {
  return [
    outline && `${outline.begin}–${outline.end} s`,
    outline && counted(outline.signals, 'signal'),
    outline && `greens of ${outline.shortest_green}–${outline.longest_green} s`,
    outline && counted(outline.loops, 'loop'),
    `SUMO ${sumo_version}`,
    `generator ${generator_version}`,
  ];
}

function labelOf(stored: StoredSetting, all: readonly StoredSetting[]): string {
  const siblings = all.filter(({ scenario }) => scenario === stored.scenario).map(usualIn);
  const telling = usualIn(stored).filter((phrase, aspect) =>
    siblings.some((other) => other[aspect] !== null && other[aspect] !== phrase),
  );
  return said([stored.scenario, ...telling, ...unusualIn(stored)]).join(', ');
}

/** Puts settings into words, the plainest of each scenario first. */
export function described(all: readonly StoredSetting[]): Setting[] {
  const labelled = all.map((stored) => ({ stored, label: labelOf(stored, all) }));
  const settings = labelled.map(({ stored, label }): Setting => {
    const alike = labelled.filter((other) => other.label === label);
    const variant =
      alike.length > 1 && `variant ${1 + alike.findIndex((other) => other.stored === stored)}`;
    return {
      ...stored,
      // A setting keeps its address when a policy under cycle rules first joins SUMO's own.
      value: stored.rules === 'free' ? `${stored.setting}-free` : stored.setting,
      label: said([label, variant]).join(', '),
      description: said([
        stored.scenario,
        stored.rules === 'cycle' && 'cycle rules',
        ...unusualIn(stored),
        ...usualIn(stored),
        variant && `${variant} (the others differ in their files, time window or signals)`,
      ]).join(', '),
    };
  });
  return settings.sort(
    (a, b) =>
      Number(a.is_validation) - Number(b.is_validation) ||
      a.scenario.localeCompare(b.scenario, 'en') ||
      unusualIn(a).length - unusualIn(b).length ||
      a.label.localeCompare(b.label, 'en', { numeric: true }),
  );
}
