import { rejectedTable } from '../../../schemas/rejected.ts';
import { type DatasetVersion, rowsOfTable } from '../../store/dataset.ts';
import { balanceSql } from '../label-health.ts';
import type { Content, Notice, Panel } from '../page.ts';
import { addressOf } from '../address.ts';
import { holdsDecisions, type PageRequest } from '../page-request.ts';
import { VERSIONS_SHOWN } from '../reader.ts';

const LISTED = 100;
const DRAWN = 400;

const VERSIONS_SQL = `
  SELECT version, array_to_string(tags, ', ') AS tags, rows, rows_added AS added, time, operation, vacuumed
  FROM versions
  QUALIFY row_number() OVER (ORDER BY version DESC) <= ${LISTED} OR len(versions.tags) > 0
  ORDER BY version DESC`;

const SUMMARY_SQL = `
  SELECT coalesce(scenario, '(not named)') AS scenario, count(*) AS rows, count(DISTINCT episode_id) AS episodes,
    ${balanceSql('gap')},
    avg(abs(gap)) AS mean_gap, avg(regret) AS driver_regret
  FROM gaps GROUP BY ALL ORDER BY rows DESC, scenario LIMIT ${LISTED}`;

const REJECTED_SQL = `
  SELECT time, reason, partition, "offset", excerpt
  FROM rejected ORDER BY time DESC, partition, "offset" LIMIT ${LISTED}`;

function growthSql({ version }: DatasetVersion): string {
  const every = Math.ceil(Math.min(version + 1, VERSIONS_SHOWN) / DRAWN);
  const isShown = version < VERSIONS_SHOWN ? '' : `version > ${version - VERSIONS_SHOWN} AND `;
  const thinning =
    every > 1
      ? ` WHERE ${isShown}version % ${every} = 0 OR version = ${version} OR len(versions.tags) > 0`
      : '';
  return `
    SELECT version, time, rows, array_to_string(tags, ', ') AS tags
    FROM versions${thinning} ORDER BY version`;
}

async function storePanel(request: PageRequest, subject: DatasetVersion): Promise<Panel> {
  const { reader } = request;
  const names = await reader.dataSource.names();
  const rows = await Promise.all(
    names.map(async (dataset) => {
      // One damaged dataset must not hide the others. Its own page says what is wrong.
      const latest = await reader.open(dataset).catch(() => undefined);
      const backlog = await reader.dataSource.backlog(dataset);
      return {
        dataset,
        version: latest && latest.version >= 0 ? latest.version : null,
        rows: latest?.rows ?? null,
        rows_coming: backlog?.rows ?? null,
        lag: backlog?.events ?? null,
        rejected: latest ? rowsOfTable(latest, rejectedTable) : null,
      };
    }),
  );
  const links = names.map((dataset) => ({
    label: dataset,
    address: addressOf(request.view, { dataset }),
  }));
  return {
    id: 'store',
    title: 'In this store',
    isWide: true,
    note: 'Lag counts the events in the log that no version has read, and rows coming the rows that they bring. `greenfork materialize --follow` turns each episode into rows as it ends.',
    columns: ['dataset', 'version', 'rows', 'rows_coming', 'lag', 'rejected'],
    rows,
    figure: { kind: 'table', links: { dataset: links }, current: names.indexOf(subject.name) },
  };
}

async function changesPanel(
  request: PageRequest,
  later: DatasetVersion,
  listed: Panel['rows'],
): Promise<Panel[]> {
  const options = (listed as { version: number; tags: string; vacuumed: boolean }[])
    .filter(({ version, vacuumed }) => version < later.version && !vacuumed)
    .map(({ version, tags }) => ({
      value: String(version),
      label: `version ${version}${tags && ` · ${tags}`}`,
    }));
  if (options.length === 0 || !holdsDecisions(later)) return [];
  const [{ value }, control] = request.choose('Since', 'since', options);
  const earlier = await request.reader.open(later.name, value);
  const [before, after] = await Promise.all([
    request.reader.ask(earlier, SUMMARY_SQL),
    request.reader.ask(later, SUMMARY_SQL),
  ]);
  const rows = [
    ...before.rows.map((row) => ({ ...row, version: earlier.version })),
    ...after.rows.map((row) => ({ ...row, version: later.version })),
  ] as { scenario: string; version: number }[];
  const datasets = [before, after].flatMap(({ query }) => query?.datasets ?? []);
  const added = (later.rows - earlier.rows).toLocaleString('en');
  return [
    {
      id: 'changes',
      title: `What changed up to version ${later.version}`,
      control,
      note: `${added} more rows. Gaps, and the regret of the policy that drove, are in vehicle-seconds. \`greenfork dataset diff ${datasets.join(' ')}\` compares row by row.`,
      query: { sql: after.query?.sql ?? '', datasets },
      columns: ['scenario', 'version', ...after.columns.slice(1)],
      rows: rows.sort(
        (a, b) => a.scenario.localeCompare(b.scenario, 'en') || a.version - b.version,
      ),
      shares: ['extend_better', 'tie', 'switch_better'],
      isWide: true,
      figure: { kind: 'table' },
    },
  ];
}

export async function datasetsView(request: PageRequest): Promise<Content> {
  const [version, controls] = await request.subject();
  const store = request.pinned ? [] : [await storePanel(request, version)];
  if (version.version < 0) {
    const text = `${version.name} has events in the log, but no version yet. One is made when \`generate\` ends, or by this command.`;
    const notice: Notice = { tone: 'note', text, commands: ['npx greenfork materialize'] };
    return { controls, notices: [notice], panels: store };
  }
  const [growth, versions, rejected] = await Promise.all([
    request.reader.ask(version, growthSql(version)),
    request.reader.ask(version, VERSIONS_SQL),
    request.reader.ask(version, REJECTED_SQL),
  ]);
  const links = (versions.rows as { version: number; vacuumed: boolean }[]).map((row) => {
    const label = String(row.version);
    const address = addressOf(request.view, { dataset: version.name, version: label });
    return request.pinned || row.vacuumed ? null : { label, address };
  });
  const hasVacuumed = versions.rows.some(({ vacuumed }) => vacuumed);
  const rejectedCount = rowsOfTable(version, rejectedTable);
  const panels: Panel[] = [
    ...store,
    {
      id: 'growth',
      title: `Growth of ${version.name}`,
      ...growth,
      figure: {
        kind: 'lines',
        isStepped: true,
        remark: 'tags',
        x: { column: 'time', label: 'time (UTC)', isTime: true },
        y: { column: 'rows', label: 'rows', fromZero: true },
      },
    },
    {
      id: 'versions',
      title: 'Versions and tags',
      ...versions,
      columns: versions.columns.filter((column) => column !== 'vacuumed' || hasVacuumed),
      ...(version.version >= LISTED && { note: `The latest ${LISTED}, and all that have tags.` }),
      figure: { kind: 'table', links: { version: links } },
    },
    ...(await changesPanel(request, version, versions.rows)),
  ];
  if (rejectedCount === 0) return { controls, panels };
  const text = `Events that were rejected, and gave no rows: ${rejectedCount}. The reasons are below.`;
  panels.push({
    id: 'rejected',
    title: 'Rejected events',
    isWide: true,
    ...rejected,
    figure: { kind: 'table' },
  });
  return { controls, notices: [{ tone: 'warning', text }], panels };
}
