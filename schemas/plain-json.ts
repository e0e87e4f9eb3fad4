import * as z from 'zod';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const PLAIN_TEXT = String.raw`[^"\\\0-\x1f]*`;

/** Fifteen digits are always a safe integer. Exponents and \u escapes are left to a real parser. */
const PRIMITIVES: Record<string, string | undefined> = {
  string: String.raw`"${PLAIN_TEXT}(?:\\["\\bfnrt]${PLAIN_TEXT})*"`,
  integer: String.raw`(?:0|-?[1-9]\d{0,14})`,
  number: String.raw`(?:-?(?:0|[1-9]\d{0,14})(?:\.\d{0,23}[1-9])?)`,
  boolean: '(?:true|false)',
  null: 'null',
};

const UNDERSTOOD = [
  '$schema',
  'type',
  'const',
  'default',
  'enum',
  'anyOf',
  'items',
  'properties',
  'required',
  'additionalProperties',
];

function exactly(value: unknown): string {
  return JSON.stringify(value).replace(/[^\w":-]/g, '\\$&');
}

function patternOf(schema: JsonSchema, captured: readonly string[] = []): string {
  const isSafeRange =
    schema.minimum === Number.MIN_SAFE_INTEGER && schema.maximum === Number.MAX_SAFE_INTEGER;
  const understood = [...UNDERSTOOD, ...(isSafeRange ? ['minimum', 'maximum'] : [])];
  const unknown = Object.keys(schema).find((keyword) => !understood.includes(keyword));
  if (unknown !== undefined) throw new Error(`No pattern for the keyword ${unknown}`);
  const either = (options: string[]): string => `(?:${options.join('|')})`;
  if (schema.const !== undefined) return exactly(schema.const);
  if (schema.enum) return either(schema.enum.map(exactly));
  if (schema.anyOf) return either(schema.anyOf.map((option) => patternOf(option)));
  if (Array.isArray(schema.type))
    return either(schema.type.map((type) => patternOf({ ...schema, type })));
  if (schema.type === 'array') {
    const item = patternOf(schema.items as JsonSchema);
    return String.raw`\[(?:${item}(?:,${item})*)?\]`;
  }
  if (schema.type === 'object') {
    const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => {
      const value = patternOf(field as JsonSchema);
      return `${exactly(name)}:${captured.includes(name) ? `(${value})` : value}`;
    });
    return String.raw`\{${fields.join(',')}\}`;
  }
  const primitive = PRIMITIVES[String(schema.type)];
  if (primitive === undefined) throw new Error(`No pattern for ${JSON.stringify(schema)}`);
  return primitive;
}

/**
 * Matches valid values of a schema as `JSON.stringify` plainly writes them, with the keys in the
 * schema's order. It is several times quicker than parsing, and the `captured` fields are its groups,
 * as JSON text. A text that does not match may still be valid. The schema must have no refinements.
 */
export function plainJsonPattern(schema: z.ZodObject, captured: readonly string[]): RegExp {
  return new RegExp(`^${patternOf(z.toJSONSchema(schema), captured)}$`);
}
