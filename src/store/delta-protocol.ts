/** What another engine may ask of a table's readers and writers, and whether Greenfork can comply. */
import type { Table } from '../../schemas/columns.ts';
import { UnusableVersion } from './damage.ts';
import type { Snapshot } from './delta-actions.ts';
import { columnRule, schemaOf } from './delta-schema.ts';

/** From these versions on, a protocol lists its features. */
const LISTING = { reader: 3, writer: 7 };

/** Each of these asks nothing of us while it is unused, and its use is checked by itself. */
const READER_FEATURES = ['columnMapping', 'timestampNtz', 'vacuumProtocolCheck'];
const WRITER_FEATURES = [
  ...READER_FEATURES,
  'appendOnly',
  'invariants',
  'checkConstraints',
  'generatedColumns',
  'identityColumns',
  // Readers of the feed work it out from whole files that come and go, and we write no others.
  'changeDataFeed',
];

interface Defined {
  readonly folder: string;
  readonly table: Table;
}

function unsupported(folder: string, need: string): UnusableVersion {
  const message = `${folder} needs ${need}, which this Greenfork lacks. Upgrade Greenfork, if a later release made it so. If another engine did, \`greenfork dataset rebuild\` makes the tables anew.`;
  return new UnusableVersion('newer-format', message);
}

export function checkReadable({ folder, table }: Defined, { protocol, metaData }: Snapshot): void {
  if (!protocol || !metaData) return;
  if (protocol.minReaderVersion > LISTING.reader)
    throw unsupported(folder, `a Delta reader of version ${protocol.minReaderVersion}`);
  const feature = protocol.readerFeatures?.find((name) => !READER_FEATURES.includes(name));
  if (feature !== undefined) throw unsupported(folder, `the Delta feature ${feature}`);
  if ((metaData.configuration['delta.columnMapping.mode'] ?? 'none') !== 'none')
    throw unsupported(folder, 'column mapping');
  if (metaData.partitionColumns.length > 0) throw unsupported(folder, 'partition columns');
  schemaOf(table, metaData);
}

/** `removesRows` tells whether the commit would take rows out of the table. */
export function checkWritable(delta: Defined, snapshot: Snapshot, removesRows: boolean): void {
  checkReadable(delta, snapshot);
  const { folder, table } = delta;
  const { protocol, metaData } = snapshot;
  if (!protocol || !metaData) return;
  if (protocol.minWriterVersion > LISTING.writer)
    throw unsupported(folder, `a Delta writer of version ${protocol.minWriterVersion}`);
  const feature = protocol.writerFeatures?.find((name) => !WRITER_FEATURES.includes(name));
  if (feature !== undefined) throw unsupported(folder, `the Delta feature ${feature}`);
  const { configuration } = metaData;
  const isAppendOnly = configuration['delta.appendOnly']?.toLowerCase() === 'true';
  const rule =
    Object.keys(configuration).find((key) => key.startsWith('delta.constraints.')) ??
    columnRule(schemaOf(table, metaData).declared, table.name) ??
    (removesRows && isAppendOnly ? 'delta.appendOnly' : undefined);
  if (rule === undefined) return;
  const message = `Another engine has set ${rule} in ${folder}. Greenfork cannot keep to that, so it writes nothing there. Drop it with that engine, or make the tables anew with \`greenfork dataset rebuild\`.`;
  throw new UnusableVersion('corrupt', message);
}
