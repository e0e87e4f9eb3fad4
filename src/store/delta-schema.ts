import * as z from 'zod';
import {
  type DeltaField,
  deltaFields,
  isKnownPrimitive,
  type Table,
} from '../../schemas/columns.ts';
import { parseJson } from '../base/text.ts';
import { REBUILD, UnusableVersion } from './damage.ts';
import type { MetaData } from './delta-actions.ts';

/** A column as any engine may have declared it. */
export interface StoredField {
  name: string;
  type: StoredType;
  nullable: boolean;
  metadata: Record<string, unknown>;
}

type StoredType =
  | string
  | { type: 'array'; elementType: StoredType; containsNull: boolean }
  | { type: 'struct'; fields: StoredField[] }
  | { type: 'map' };

const storedType: z.ZodType<StoredType> = z.lazy(() =>
  z.union([
    z.string(),
    z.object({ type: z.literal('array'), elementType: storedType, containsNull: z.boolean() }),
    struct,
    z.looseObject({ type: z.literal('map') }),
  ]),
);
const struct = z.object({
  type: z.literal('struct'),
  fields: z.array(
    z.object({
      name: z.string(),
      type: storedType,
      nullable: z.boolean(),
      metadata: z.record(z.string(), z.unknown()),
    }),
  ),
});

function unreadable(column: string, fault: string): UnusableVersion {
  const message = `The column ${column} ${fault}. Upgrade Greenfork, if a later release made it so. If another engine did, \`greenfork dataset rebuild\` makes the tables anew.`;
  return new UnusableVersion('newer-format', message);
}

function mergeTypes(stored: StoredType, known: StoredType, column: string): StoredType {
  if (stored === known) return stored;
  if (typeof stored !== 'string' && typeof known !== 'string') {
    if (stored.type === 'struct' && known.type === 'struct')
      return { ...stored, fields: mergeFields(stored.fields, known.fields, column) };
    if (stored.type === 'array' && known.type === 'array')
      return { ...stored, elementType: mergeTypes(stored.elementType, known.elementType, column) };
  }
  throw unreadable(column, 'is stored with another type than this Greenfork gives it');
}

function mergeFields(stored: StoredField[], known: StoredField[], parent: string): StoredField[] {
  return [
    ...stored.map((field) => {
      const type = known.find(({ name }) => name === field.name)?.type ?? field.type;
      return { ...field, type: mergeTypes(field.type, type, `${parent}.${field.name}`) };
    }),
    ...known.filter((field) => !stored.some(({ name }) => name === field.name)),
  ];
}

function plainType(type: StoredType, column: string): DeltaField['type'] {
  if (typeof type === 'string' && isKnownPrimitive(type)) return type;
  if (typeof type === 'string' || type.type === 'map')
    throw unreadable(column, 'has a type that this Greenfork does not read');
  return type.type === 'array'
    ? { type: 'array', elementType: plainType(type.elementType, column), containsNull: true }
    : { type: 'struct', fields: plainFields(type.fields, column) };
}

/** Only names and types, which is all that bears on a data file. */
function plainFields(fields: readonly StoredField[], parent: string): DeltaField[] {
  return fields.map(({ name, type }) => {
    const column = `${parent}.${name}`;
    if (!/^\w+$/.test(name))
      throw unreadable(column, 'has more than letters and digits in its name');
    return { name, type: plainType(type, column), nullable: true, metadata: {} };
  });
}

export function declaredFields(table: Table, metaData: MetaData | undefined): StoredField[] {
  if (!metaData) return [];
  const source = { what: `The schema of ${table.name}`, code: 'corrupt', hint: REBUILD } as const;
  return parseJson(metaData.schemaString, struct, source).fields;
}

export function storedFields(table: Table, metaData: MetaData | undefined): DeltaField[] {
  return plainFields(declaredFields(table, metaData), table.name);
}

interface Schema {
  /** With the comments and whatever else other engines have noted. */
  readonly declared: StoredField[];
  readonly plain: DeltaField[];
  readonly addsColumns: boolean;
}

/** Every commit and every query asks, and a table's definition seldom changes. */
const lastSchema = new WeakMap<Table, { stored: string | undefined; schema: Schema }>();

/**
 * The stored columns, and after them those that this release adds, at any depth. A file that lacks a
 * column reads as null there, and a column that only a later release knows is kept.
 */
export function schemaOf(table: Table, metaData: MetaData | undefined): Schema {
  const last = lastSchema.get(table);
  if (last && last.stored === metaData?.schemaString) return last.schema;
  const stored = declaredFields(table, metaData);
  const known = deltaFields(table);
  // A column that this release cannot read is named as such, before any is compared.
  plainFields(stored, table.name);
  const declared = mergeFields(stored, known, table.name);
  const schema = {
    declared,
    plain: plainFields(declared, table.name),
    addsColumns: JSON.stringify(declared) !== JSON.stringify(stored),
  };
  lastSchema.set(table, { stored: metaData?.schemaString, schema });
  return schema;
}

export function fieldsOf(table: Table, metaData: MetaData | undefined): DeltaField[] {
  return schemaOf(table, metaData).plain;
}

function ruleIn(type: StoredType, column: string): string | undefined {
  if (typeof type === 'string' || type.type === 'map') return undefined;
  return type.type === 'array' ? ruleIn(type.elementType, column) : columnRule(type.fields, column);
}

/** The first rule on a column's values that a writer would have to enforce, in words. */
export function columnRule(fields: readonly StoredField[], parent: string): string | undefined {
  for (const { name, type, nullable, metadata } of fields) {
    const column = `${parent}.${name}`;
    const key = Object.keys(metadata).find((metadataKey) =>
      /^delta\.(invariants|generationExpression|identity\.)/.test(metadataKey),
    );
    if (key !== undefined || !nullable) return `${key ?? 'NOT NULL'} on the column ${column}`;
    const inner = ruleIn(type, column);
    if (inner !== undefined) return inner;
  }
  return undefined;
}

export function schemaString(fields: readonly StoredField[]): string {
  return JSON.stringify({ type: 'struct', fields });
}
