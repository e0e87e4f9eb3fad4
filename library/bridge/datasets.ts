/** Versions of datasets, for all of one Python process. Only a pass over some rows has a state here. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import type { Action } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { thoughtOpenedBy } from '../../src/base/thinking.ts';
import { readAnswer } from '../../src/signals/control/answer.ts';
import { FEATURE_COUNT } from '../../src/signals/control/features.ts';
import { FORMAT_SCORES } from '../../src/signals/control/rewards.ts';
import { type DatasetVersion, tablesOf } from '../../src/store/dataset.ts';
import { identifier } from '../../src/store/duckdb.ts';
import { writeResult } from '../../src/store/query.ts';
import { shuffledPass } from '../../src/store/selection.ts';
import type { Reporter } from '../reporter.ts';
import { Workspace } from '../workspace.ts';
import type { Message } from './channel.ts';
import { exampleOptions, examplesOf } from './examples.ts';
import { checkedKeywords } from './keywords.ts';
import type { Service } from './service.ts';

const MAX_BATCH_ROWS = 100_000;

interface Place {
  readonly reference: string;
  readonly store: string;
}

interface TableRequest extends Place {
  readonly table: string | null;
  readonly columns: readonly string[] | null;
  readonly where: string | null;
}

interface PassRequest extends Place {
  readonly pass: number;
  readonly withPrompts: boolean;
  readonly options: unknown;
}

interface Replies {
  readonly replies: readonly string[];
  /** For each reply, those of its row. */
  readonly actions: readonly (readonly Action[])[];
}

const passOptions = exampleOptions.extend({
  size: z.int().min(1).max(MAX_BATCH_ROWS),
  seed: z.union([z.int(), z.string()]),
});

function tableSql(version: DatasetVersion, { table, columns, where }: TableRequest): string {
  const name = table ?? version.kind.primary.name;
  const { key } = [version.kind.primary, ...version.kind.others].find((t) => t.name === name) ?? {};
  return `SELECT ${columns?.map(identifier).join(', ') ?? '*'} FROM ${identifier(name)}
    WHERE (${where ?? 'true'}\n) ${key ? `ORDER BY ${key.map(identifier).join(', ')}` : ''}`;
}

function gradesOf({ replies, actions }: Replies): object[] {
  return replies.map((reply, row) => {
    const rowActions = at(actions, row);
    const { format, action } = readAnswer(reply, rowActions);
    const choice = action === undefined ? null : rowActions.indexOf(action);
    return { format, format_reward: FORMAT_SCORES[format], choice };
  });
}

export function openDatasets(_: unknown, report: Reporter): Service {
  /** Python removes each file when it has read it. */
  const results = scratchFolder();
  const passes = new Map<number, AsyncGenerator<Message>>();
  const workspaceOf = ({ store }: Place): Workspace =>
    new Workspace({ store, log: 'file' }, report);
  const open = (place: Place): Promise<DatasetVersion> => workspaceOf(place).open(place.reference);

  async function written(version: DatasetVersion, sql: string): Promise<Message> {
    const path = join(results, `${randomUUID()}.parquet`);
    await writeResult(version, sql, path);
    return { body: path };
  }

  async function startPass(request: PassRequest): Promise<Message> {
    const options = checkedKeywords(passOptions, request.options);
    const version = await workspaceOf(request).openDecisions(request.reference);
    const examples = await examplesOf(version, options, report);
    async function* batches(): AsyncGenerator<Message> {
      for await (const rows of shuffledPass(examples.selection, String(options.seed), options.size))
        yield examples.messageOf(rows, request.withPrompts);
    }
    passes.set(request.pass, batches());
    return { body: { features: FEATURE_COUNT, actions: examples.mostActions } };
  }

  async function endPass(pass: number): Promise<Message> {
    await passes.get(pass)?.return(undefined);
    return { body: passes.delete(pass) };
  }

  return {
    description: null,
    methods: {
      async describe(place: Place) {
        const version = await open(place);
        const tables = tablesOf(version).map(({ delta }) => delta.table.name);
        return {
          body: { dataset: version.name, version: version.version, rows: version.rows, tables },
        };
      },
      query: async (request: Place & { sql: string }) => written(await open(request), request.sql),
      async table(request: TableRequest) {
        const version = await open(request);
        return written(version, tableSql(version, request));
      },
      startPass,
      async nextBatch(pass: number) {
        const batches = passes.get(pass) ?? refuse('The pass was interrupted. Start another.');
        const next = await batches.next();
        return next.done ? { body: null } : next.value;
      },
      endPass,
      grade: (replies: Replies) => ({ body: gradesOf(replies) }),
      thoughtOpenedBy: (prompt: string) => ({ body: thoughtOpenedBy(prompt) }),
    },
    async close() {
      for (const pass of passes.keys()) await endPass(pass);
    },
  };
}
