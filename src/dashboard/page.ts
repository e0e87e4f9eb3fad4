// What the server sends and the browser draws. Both import this file, so it imports types alone.
import type { Row } from '../base/json.ts';
import type { Parameters } from './address.ts';
import type { StudyFigure } from './study/figures.ts';

/** An address is a view's name and its parameters, as in `rewards?dataset=first&by=phase`. */
export interface Link {
  readonly label: string;
  readonly address: string;
}

/** A choice among pages that differ in one parameter. */
export interface Control {
  readonly label: string;
  readonly options: readonly Link[];
  /** An index into `options`. */
  readonly chosen: number;
}

export interface Notice {
  readonly tone: 'warning' | 'note';
  readonly text: string;
  /** Commands to show below the text. */
  readonly commands?: readonly string[];
}

/** A column of the rows, and what to call it. */
export interface Channel {
  readonly column: string;
  readonly label: string;
}

export interface Series {
  readonly column: string;
  readonly names: readonly string[];
  /**
   * For each name, the number of its colour, dashes and symbol; by default its place. Series that
   * come and go need one that does not depend on the others.
   */
  readonly styles?: readonly number[];
}

export interface Histogram {
  readonly kind: 'histogram';
  /** The centre of a bin. */
  readonly x: Channel;
  readonly binWidth: number;
  readonly share: string;
  readonly facet: string;
  readonly series: Series;
}

export interface Lines {
  readonly kind: 'lines';
  readonly x: Channel & { readonly isTime?: true; readonly isWhole?: true };
  readonly y: Channel & { readonly fromZero?: true };
  readonly series?: Series;
  /** Each value holds until the next. */
  readonly isStepped?: true;
  /** A column of text to write at the points that have any. */
  readonly remark?: string;
}

/** A bar for each row, stacked from some columns of shares. */
export interface Shares {
  readonly kind: 'shares';
  readonly y: string;
  readonly label: string;
  readonly parts: readonly Channel[];
}

/** A mean ± a margin for each row. Rows that are `isBaseline` have a symbol of their own. */
export interface Intervals {
  readonly kind: 'intervals';
  readonly x: Channel;
  readonly margin: string;
  readonly y: string;
  readonly isBaseline?: string;
}

/** A point for each row, with a line from the row that is its parent. `x` is whole, and `y` is from 0 to 1. */
export interface Tree {
  readonly kind: 'tree';
  readonly id: string;
  readonly parent: string;
  readonly x: Channel;
  readonly y: Channel;
  readonly series: Series;
  /** A column of text to show for the point under the pointer. */
  readonly detail: string;
}

/** In metres, from the centre of a signal. */
export type Point = readonly [x: number, y: number];

export interface Scene {
  /** Half the side of the square to show. */
  readonly reach: number;
  readonly lanes: readonly { readonly shape: readonly Point[]; readonly width: number }[];
  readonly junctions: readonly (readonly Point[])[];
  readonly links: readonly {
    readonly shape: readonly Point[];
    readonly light: 'green' | 'yielding' | 'red';
  }[];
  /** Across the ends of the lanes that have no green at all. */
  readonly stopLines: readonly (readonly Point[])[];
  readonly vehicles: readonly {
    readonly front: Point;
    readonly back: Point;
    readonly isHalted: boolean;
  }[];
  readonly queues: readonly { readonly position: Point; readonly halted: number }[];
}

export interface Junction {
  readonly kind: 'junction';
  readonly scene: Scene;
}

/** One junction several times over, each with other lights. */
export interface Greens {
  readonly kind: 'greens';
  readonly ground: Pick<Scene, 'lanes' | 'junctions'>;
  readonly greens: readonly (Pick<Scene, 'links' | 'stopLines'> & { readonly label: string })[];
}

export type Chart = Histogram | Lines | Shares | Intervals | Tree | Junction | Greens;

export interface Table {
  readonly kind: 'table';
  /** By column, a link or null for each row. A column that the rows lack is added. */
  readonly links?: Readonly<Record<string, readonly (Link | null)[]>>;
  /** The index of the row that the page is about. */
  readonly current?: number;
}

export type Figure =
  | Chart
  | Table
  | StudyFigure
  /** Some columns of the only row, as headline figures. */
  | { readonly kind: 'facts'; readonly facts: readonly Channel[] }
  /** Rows of a `table`, a `column` and its `type`. */
  | { readonly kind: 'schema' }
  | { readonly kind: 'texts'; readonly texts: readonly { label: string; text: string }[] };

export interface Query {
  readonly sql: string;
  /** The versions that it ran on, each as `NAME@VERSION`. */
  readonly datasets: readonly string[];
}

export interface Data {
  /** Absent where the rows are not those of a dataset, such as the lag of the log. */
  readonly query?: Query;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
}

export interface Panel extends Data {
  /** Unique on its page, and the name of the files that it is saved in. */
  readonly id: string;
  readonly title: string;
  readonly note?: string;
  readonly isWide?: true;
  readonly control?: Control;
  readonly links?: readonly Link[];
  /** Columns that hold shares, which are shown as percentages. */
  readonly shares?: readonly string[];
  readonly figure: Figure;
}

export interface Example {
  readonly title: string;
  readonly sql: string;
}

export interface Console {
  /** As `NAME@VERSION`. */
  readonly dataset: string;
  readonly examples: readonly Example[];
}

export interface ConsoleResult extends Data {
  /** Says why rows are missing, if any are. */
  readonly warning: string | null;
}

export interface Content {
  readonly controls?: readonly Control[];
  readonly notices?: readonly Notice[];
  readonly console?: Console;
  readonly panels?: readonly Panel[];
  /** Places to jump to on a long page, each the id of a panel. */
  readonly sections?: readonly { readonly label: string; readonly panel: string }[];
  /** The address of an attachment that holds the panels, where they are large and never change. */
  readonly panelsAt?: string;
  /** A page with this is never shown. It is a part of others, which the browser fetches once. */
  readonly attachment?: unknown;
}

/** What it takes to run a panel's query again. */
export interface QueryContext {
  /** Those that make a command use this store, each after a space. */
  readonly storeFlags: string;
  /** The dataset that the reader has chosen a version of. Any other is followed as it grows. */
  readonly pinnedDataset?: string | undefined;
}

export interface Page extends Content {
  readonly title: string;
  readonly navigation: Control;
  readonly context: QueryContext;
  /** Defaults that the page took. The browser adds them to its address, so that it stays on them. */
  readonly settled: Parameters;
}

/** A report's pages by address, each as gzipped JSON in base64. The first opens by default. */
export interface Report {
  /** Says what it is a report on. */
  readonly label: string;
  readonly pages: Readonly<Record<string, string>>;
}
