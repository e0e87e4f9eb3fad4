import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { notify } from '../../cli/progress.ts';
import type { SearchResult } from '../../library/workflows/search-result.ts';
import { replaceFile, unlessMissing } from '../../src/base/files.ts';
import { shellWord } from '../../src/base/format.ts';
import { runSubcommand } from './subcommand.ts';

/** The real networks that are searched on. */
export const SEEN = ['cologne1', 'cologne3'];

/** The generated ones, by folder. */
const GENERATED = {
  cars: '--count 2 --size 2 --duration 900 --seed 905',
  people: '--count 1 --size 3 --duration 900 --seed 902 --people',
};

/** A quarter of the runs that the defaults spend on choosing the winner. */
const CHOICE = '--leaders 6 --validation-seeds 1000,1001';

/** The flags of each, by its title. */
export const WRITERS = {
  PPO: '',
  'Random search': '--writer random --mode flat',
  'Random edits': '--writer random',
};
export type WriterName = keyof typeof WRITERS;

/** The searches of the benchmark. Each is run once, and its result is kept. */
export class Searches {
  constructor(
    readonly scenarios: string,
    private readonly work: string,
    /** For the commands that run SUMO, such as `--workers 1`. */
    readonly workers: string,
  ) {}

  /** Runs a command on the benchmark's store. `flags` holds no path, and so can be split at its spaces. */
  greenfork(words: readonly string[], flags = ''): Promise<unknown> {
    const store = join(this.work, 'store');
    const args = [...words, ...flags.split(' ').filter(Boolean), '--store', store];
    notify(`\n$ greenfork ${args.map(shellWord).join(' ')}`);
    return runSubcommand(args);
  }

  folderOf(name: string): string {
    return join(this.work, 'models', name);
  }

  /** The folder that `scenario create` makes with some further words and flags. */
  async created(name: string, words: readonly string[], flags = ''): Promise<string> {
    const folder = join(this.work, 'networks', name);
    if (!existsSync(folder)) await this.greenfork(['scenario', 'create', folder, ...words], flags);
    return folder;
  }

  async run(name: string, words: readonly string[], flags: string): Promise<SearchResult> {
    const out = this.folderOf(name);
    const kept = await unlessMissing(readFile(`${out}.json`, 'utf8'));
    if (kept !== undefined) {
      notify(`${out}.json has the figures of an earlier run. Delete it to measure again.`);
      return JSON.parse(kept) as SearchResult;
    }
    const command = ['workflow', 'search', '--out', out, ...words];
    const result = await this.greenfork(command, `${flags} ${this.workers}`);
    await replaceFile(`${out}.json`, JSON.stringify(result));
    return result as SearchResult;
  }

  /** The other writers get as many evaluations as PPO had with that seed, and so as many growths. */
  async forRule(writer: WriterName, seed: number): Promise<SearchResult> {
    const networks = SEEN.map((name) => join(this.scenarios, name));
    for (const [name, flags] of Object.entries(GENERATED))
      networks.push(await this.created(name, [], flags));
    const limit =
      writer === 'PPO' ? '' : `--evaluations ${(await this.forRule('PPO', seed)).evaluations}`;
    return this.run(
      `${writer.toLowerCase().replace(' ', '-')}-${seed}`,
      ['--scenario', ...networks],
      `--seed ${seed} ${CHOICE} ${WRITERS[writer]} ${limit}`,
    );
  }
}
