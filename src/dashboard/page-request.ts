import { decisionsTable } from '../../schemas/signals.ts';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import type { DatasetVersion } from '../store/dataset.ts';
import { addressOf, type Parameters } from './address.ts';
import type { Content, Control } from './page.ts';
import type { Reader } from './reader.ts';

export interface Option {
  readonly value: string;
  readonly label: string;
}

export const plainOption = (value: string): Option => ({ value, label: value });

/** Thrown by a view that has nothing to show yet. `content` says how to begin. */
export class EmptyState extends Error {
  readonly content: Content;

  constructor(text: string, commands: readonly string[], controls: readonly Control[] = []) {
    super(text);
    this.content = { controls, notices: [{ tone: 'note', text, commands }] };
  }
}

const FIRST_COMMANDS = ['npx greenfork demo', 'npx greenfork generate junction --dataset first'];

export function holdsDecisions({ kind }: DatasetVersion): boolean {
  return kind.primary.name === decisionsTable.name;
}

/** One request for a page. */
export class PageRequest {
  /** Once it is known, so that a page about a damaged dataset still leads to the others. */
  datasetPicker: Control | undefined;
  /** The defaults taken so far that would be others once the store has grown. */
  readonly settled: Record<string, string> = {};

  constructor(
    readonly reader: Reader,
    readonly view: string,
    private readonly given: Parameters,
    /** In a report, the one version that it is about. */
    readonly pinned: DatasetVersion | undefined,
  ) {}

  get parameters(): Parameters {
    return { ...this.given, ...this.settled };
  }

  /** Keeps the page on a value from now on. A report never changes, and so needs none. */
  settle(parameter: string, value: string): void {
    if (!this.pinned) this.settled[parameter] = value;
  }

  /** The address of this page with some parameters changed. */
  with(changes: Parameters): string {
    return addressOf(this.view, { ...this.parameters, ...changes });
  }

  /** The address of a view of the same dataset and version. */
  to(view: string, parameters: Parameters = {}): string {
    const { dataset, version } = this.parameters;
    return addressOf(view, { dataset, version, ...parameters });
  }

  /** What an address says of an option. A report's first options stay so, and are one page with the default. */
  stated(value: string, index: number): string | undefined {
    return this.pinned && index === 0 ? undefined : value;
  }

  /** Reads a parameter as one of some options, the first by default. Choosing another drops `resets`. */
  choose<Choice extends Option>(
    label: string,
    parameter: string,
    options: readonly Choice[],
    resets: readonly string[] = [],
  ): [Choice, Control] {
    const wanted = options.findIndex(({ value }) => value === this.parameters[parameter]);
    const chosen = Math.max(0, wanted);
    const dropped = Object.fromEntries(resets.map((name) => [name, undefined]));
    const links = options.map((option, index) => ({
      label: option.label,
      address: this.with({ ...dropped, [parameter]: this.stated(option.value, index) }),
    }));
    return [at(options, chosen), { label, options: links, chosen }];
  }

  /** As `choose`, among options that grow with the store. A new first one does not take the page over. */
  chooseAndStay<Choice extends Option>(
    label: string,
    parameter: string,
    options: readonly Choice[],
    resets: readonly string[] = [],
  ): [Choice, Control] {
    const [option, control] = this.choose(label, parameter, options, resets);
    this.settle(parameter, option.value);
    return [option, control];
  }

  /** The name of a dataset for a command that the page suggests. */
  async exampleDataset(): Promise<string> {
    const name = this.pinned?.name ?? this.parameters.dataset;
    return name ?? (await this.reader.dataSource.names())[0] ?? 'first';
  }

  /** The version that the page is about, which may be −1, and the controls that choose it. */
  async subject(names?: readonly string[]): Promise<[DatasetVersion, Control[]]> {
    if (this.pinned) return [this.pinned, []];
    names ??= await this.reader.dataSource.names();
    if (names.length === 0)
      throw new EmptyState(
        'This store has no datasets yet. Run one of these, and this page fills by itself.',
        FIRST_COMMANDS,
      );
    const { dataset = at(names, 0), version: ref } = this.parameters;
    if (!names.includes(dataset)) {
      const message = `There is no dataset named ${dataset} for this view. There are: ${names.join(', ')}.`;
      throw new GreenforkError('unknown-dataset', message);
    }
    this.settle('dataset', dataset);
    const options = names.map((name) => ({
      label: name,
      address: addressOf(this.view, { dataset: name }),
    }));
    const picker = { label: 'Dataset', options, chosen: names.indexOf(dataset) };
    this.datasetPicker = picker;
    const version = await this.reader.open(dataset, ref);
    return [version, version.version < 0 ? [picker] : [picker, await this.versionPicker(version)]];
  }

  /** As `subject`, for views that need decisions. */
  async decisions(): Promise<[DatasetVersion, Control[]]> {
    const [version, controls] = await this.subject();
    if (!holdsDecisions(version))
      throw new EmptyState(
        `${version.name} holds ${version.kind.primary.name}, and this view is of labelled decisions.`,
        FIRST_COMMANDS.slice(1),
        controls,
      );
    if (version.rows > 0) return [version, controls];
    const text = `${version.name} has no rows yet. They arrive when \`generate\` ends, or with this command.`;
    throw new EmptyState(text, ['npx greenfork materialize'], controls);
  }

  /** In a report on a dataset that has episodes, just the items of their scenarios. */
  async onPinnedScenarios<Item extends { readonly scenario: string }>(
    items: readonly Item[],
  ): Promise<Item[]> {
    const { reader, pinned } = this;
    const episodes = pinned?.kind.others.find(({ name }) => name === 'episodes');
    if (!pinned || !episodes) return [...items];
    if (!('scenario' in episodes.row.shape)) return [];
    const { rows } = await reader.ask(pinned, 'SELECT DISTINCT scenario FROM episodes');
    return items.filter((item) => rows.some(({ scenario }) => scenario === item.scenario));
  }

  private async versionPicker({ name, version }: DatasetVersion): Promise<Control> {
    const { rows } = await this.reader.ask(
      await this.reader.open(name),
      `SELECT version, tags FROM versions WHERE NOT vacuumed
       QUALIFY row_number() OVER (ORDER BY version DESC) <= 30 OR len(tags) > 0 OR version = ${version}
       ORDER BY version DESC`,
    );
    // Another version may lack the decision that is open.
    const addressAt = (chosenVersion: string | undefined): string =>
      this.with({ dataset: name, version: chosenVersion, id: undefined });
    const listed = rows as { version: number; tags: string[] }[];
    const isListed = listed.some((row) => row.version === version);
    const numbered = [...listed, ...(isListed ? [] : [{ version, tags: [] }])].map((row) => ({
      label: [row.version, ...row.tags].join(' · '),
      address: addressAt(String(row.version)),
    }));
    const latest = { label: 'latest (live)', address: addressAt(undefined) };
    const index = rows.findIndex((row) => row.version === version);
    const chosen = this.parameters.version === undefined ? 0 : index + 1;
    return { label: 'Version', options: [latest, ...numbered], chosen };
  }
}
