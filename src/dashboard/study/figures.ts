// What a study's panels hold. The browser imports this file, so it imports types alone.
import type {
  Level,
  Playback,
  Progression,
  StudyLane,
  StudyNetwork,
  StudySignal,
  TimingSheet,
} from '../../../schemas/studies.ts';

/** `unclear` is a difference within the noise, or one from a single seed. */
export type Verdict = 'gain' | 'loss' | 'unclear';

export interface Statement {
  readonly label: string;
  readonly text: string;
}

/** What one option does against the baseline. */
export interface Finding {
  readonly policy: string;
  readonly description: string;
  readonly verdict: Verdict;
  readonly headline: string;
  readonly statements: readonly Statement[];
}

export interface Findings {
  readonly kind: 'findings';
  readonly paragraphs: readonly string[];
  readonly findings: readonly Finding[];
}

export interface Glossary {
  readonly kind: 'glossary';
  readonly entries: readonly Statement[];
}

/** A signal, which the whole study calls by its rank. */
export interface PlacedSignal extends Pick<StudySignal, 'position'> {
  readonly rank: number;
  readonly label: string;
}

/** One policy's part of a map. A level is null where no vehicle came. */
export interface MapLayer {
  readonly title: string;
  /** In the order of the network's roads. */
  readonly roads: readonly (Level | null)[];
  /** In the order of the map's signals. */
  readonly signals: readonly { readonly level: Level | null; readonly detail: string }[];
  readonly locks: readonly (Pick<StudySignal, 'position'> & { readonly detail: string })[];
}

export interface DelayMap {
  readonly kind: 'delay-map';
  /** Maps with one key share what the reader has zoomed to. */
  readonly key: string;
  readonly lanes: readonly Pick<StudyLane, 'road' | 'shape' | 'width'>[];
  readonly junctions: StudyNetwork['junctions'];
  readonly signals: readonly PlacedSignal[];
  readonly levels: readonly { readonly level: Level; readonly label: string }[];
  readonly layers: readonly MapLayer[];
}

export interface Cell {
  /** Under the baseline, and then under the option, if there is one. */
  readonly values: readonly string[];
  /** What the values are, to be shown in their colours. */
  readonly areLevels?: true;
  /** For each value, a length from 0 to 1. */
  readonly bars?: readonly number[];
  readonly verdict?: Verdict;
}

export interface ComparedLine {
  readonly label: string;
  readonly detail: string | null;
  /** One for each of the measures. */
  readonly cells: readonly Cell[];
}

/** A table with the baseline's and an option's value in each cell. */
export interface Comparison {
  readonly kind: 'comparison';
  readonly policies: readonly string[];
  /** What a line is. */
  readonly subject: string;
  readonly measures: readonly { readonly label: string; readonly unit: string }[];
  /** One for each signal. */
  readonly groups: readonly {
    readonly title: string | null;
    readonly lines: readonly ComparedLine[];
  }[];
}

export interface TimeSpace {
  readonly kind: 'time-space';
  readonly begin: number;
  readonly end: number;
  /** In the order of each progression's stop lines. */
  readonly ranks: readonly number[];
  /** For each direction, one pane for each policy. */
  readonly directions: readonly (readonly (Progression & { readonly title: string })[])[];
}

export interface SheetPlan extends Pick<TimingSheet, 'cycle' | 'offset'> {
  readonly policy: string;
  /** `serves` names the movements that have green. */
  readonly phases: readonly (TimingSheet['phases'][number] & { readonly serves: string })[];
}

export interface TimingSheets {
  readonly kind: 'timing-sheets';
  readonly sheets: readonly {
    readonly title: string;
    readonly id: string;
    readonly plans: readonly SheetPlan[];
  }[];
}

/** What a playback is drawn on. */
export interface Stage extends Pick<StudyNetwork, 'lanes' | 'junctions'> {
  readonly signals: readonly (PlacedSignal & Pick<StudySignal, 'id' | 'links'>)[];
}

export interface Player extends Pick<Playback, 'begin' | 'end'> {
  readonly kind: 'player';
  /** The address of an attachment, a `Stage`. */
  readonly stage: string;
  /** Each address is of an attachment, a `Playback`. */
  readonly policies: readonly { readonly label: string; readonly address: string }[];
}

export type StudyFigure =
  Findings | Glossary | DelayMap | Comparison | TimeSpace | TimingSheets | Player;
