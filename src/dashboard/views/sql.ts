import { EDGE_DATASET } from '../../../schemas/edge.ts';
import { EVALUATIONS_DATASET } from '../../../schemas/evaluations.ts';
import { MARL_DATASET } from '../../../schemas/marl.ts';
import { MISTAKES_DATASET } from '../../../schemas/mistakes.ts';
import { MODELS_DATASET } from '../../../schemas/models.ts';
import { RETIMINGS_DATASET } from '../../../schemas/retimings.ts';
import { STUDIES_DATASET } from '../../../schemas/studies.ts';
import { TRAINING_DATASET } from '../../../schemas/training.ts';
import { WORKFLOWS_DATASET } from '../../../schemas/workflows.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { labelOf } from '../../store/union.ts';
import { readCookbook } from '../cookbook.ts';
import type { Content, Notice, Panel } from '../page.ts';
import { EmptyState, type PageRequest } from '../page-request.ts';

const OWN_DATASETS = [
  TRAINING_DATASET,
  EVALUATIONS_DATASET,
  MISTAKES_DATASET,
  MODELS_DATASET,
  MARL_DATASET,
  WORKFLOWS_DATASET,
  EDGE_DATASET,
  RETIMINGS_DATASET,
  STUDIES_DATASET,
];

/** Of each example in a report. */
const REPORTED_ROWS = 50;

const SCHEMA_SQL = `
  SELECT table_name AS "table", column_name AS "column", data_type AS type
  FROM information_schema.columns ORDER BY table_name, ordinal_position`;

async function namesFor({ reader, pinned }: PageRequest): Promise<string[]> {
  const names = pinned ? [] : await reader.dataSource.names();
  for (const name of OWN_DATASETS)
    if ((await (await reader.dataSource.dataset(name)).latestVersion()) >= 0) names.push(name);
  return names;
}

async function pinNotices(
  { parameters }: PageRequest,
  { dataset, name, version }: DatasetVersion,
): Promise<Notice[]> {
  if (parameters.version === undefined) return [];
  const latest = await dataset.latestVersion();
  const text = `The console is pinned to version ${version} of ${name}, whose latest is ${latest}. To follow it as it grows, choose the version “latest (live)”.`;
  return [{ tone: 'note', text }];
}

export async function sqlView(request: PageRequest): Promise<Content> {
  const { reader } = request;
  const [version, controls] = await request.subject(await namesFor(request));
  if (version.version < 0)
    throw new EmptyState(
      `${version.name} has no version to query yet.`,
      ['npx greenfork materialize'],
      controls,
    );
  const kind = OWN_DATASETS.includes(version.name) ? version.name : version.kind.primary.name;
  const examples = (await readCookbook()).filter(({ dataset = 'decisions' }) => dataset === kind);
  const schema: Panel = {
    id: 'schema',
    title: 'Tables and columns',
    isWide: true,
    ...(await reader.ask(version, SCHEMA_SQL)),
    figure: { kind: 'schema' },
  };
  const dataset = labelOf([version]);
  if (!request.pinned) {
    const notices = await pinNotices(request, version);
    return { controls, notices, console: { dataset, examples }, panels: [schema] };
  }
  const answered = await Promise.all(
    examples.map(async ({ title, sql }, index): Promise<Panel> => {
      const data = await reader.ask(version, `FROM (\n${sql}\n) LIMIT ${REPORTED_ROWS}`);
      return { id: `example-${index + 1}`, title, ...data, figure: { kind: 'table' } };
    }),
  );
  const text = 'A report holds results, and not the rows. To run your own queries, open the store:';
  return {
    notices: [{ tone: 'note', text, commands: ['npx greenfork dashboard'] }],
    panels: [...answered, schema],
  };
}
