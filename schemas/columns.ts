import * as z from 'zod';

/** A table, defined once. Its DuckDB and Delta types derive from `row`. */
export interface Table<Row extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly row: Row;
  /** Columns whose values tell each row from all others. */
  readonly key: readonly string[];
}

type JsonSchema = z.core.JSONSchema.BaseSchema;

export type DeltaType =
  | string
  | { type: 'array'; elementType: DeltaType; containsNull: true }
  | { type: 'struct'; fields: DeltaField[] };

export interface DeltaField {
  name: string;
  type: DeltaType;
  nullable: true;
  metadata: Record<string, never>;
}

const DELTA_OF_JSON: Record<string, string | undefined> = {
  string: 'string',
  integer: 'long',
  number: 'double',
  boolean: 'boolean',
};

const DUCKDB_OF_DELTA: Record<string, string | undefined> = {
  string: 'VARCHAR',
  long: 'BIGINT',
  double: 'DOUBLE',
  boolean: 'BOOLEAN',
  // Of columns that other engines add.
  integer: 'INTEGER',
  short: 'SMALLINT',
  byte: 'TINYINT',
  float: 'FLOAT',
  binary: 'BLOB',
  date: 'DATE',
  timestamp: 'TIMESTAMPTZ',
};

export function isKnownPrimitive(type: string): boolean {
  return Object.hasOwn(DUCKDB_OF_DELTA, type);
}

function deltaFieldsOf({ properties = {} }: JsonSchema): DeltaField[] {
  // DuckDB writes every Parquet column as optional, so every field is declared nullable.
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    type: deltaTypeOf(schema as JsonSchema),
    nullable: true,
    metadata: {},
  }));
}

function deltaTypeOf(schema: JsonSchema): DeltaType {
  const present = schema.anyOf?.find((option) => option.type !== 'null');
  if (present) return deltaTypeOf(present);
  const type = [schema.type].flat().find((name) => name !== 'null');
  if (type === 'object') return { type: 'struct', fields: deltaFieldsOf(schema) };
  if (type === 'array') {
    const elementType = deltaTypeOf(schema.items as JsonSchema);
    return { type: 'array', elementType, containsNull: true };
  }
  const primitive = DELTA_OF_JSON[String(type)];
  if (primitive === undefined) throw new Error(`No column type for ${JSON.stringify(schema)}`);
  return primitive;
}

export function deltaFields(table: Table): DeltaField[] {
  return deltaFieldsOf(z.toJSONSchema(table.row));
}

export function duckdbType(type: DeltaType): string {
  if (typeof type === 'string') {
    const primitive = DUCKDB_OF_DELTA[type];
    if (primitive === undefined) throw new Error(`No DuckDB type for ${type}`);
    return primitive;
  }
  if (type.type === 'array') return `${duckdbType(type.elementType)}[]`;
  return `STRUCT(${type.fields.map((f) => `"${f.name}" ${duckdbType(f.type)}`).join(', ')})`;
}

/** The id of an episode's row, which sorts as its numbers do. */
export function rowId(episodeId: string, ...numbers: readonly number[]): string {
  return [episodeId, ...numbers.map((number) => String(number).padStart(6, '0'))].join('-');
}
