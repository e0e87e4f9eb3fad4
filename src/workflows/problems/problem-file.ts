import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { GreenforkError, messageOf } from '../../base/errors.ts';
import { unlessMissing } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { InputError, linesOf, readTextFile } from '../../base/text-file.ts';
import { lastNumberIn, type MetricName } from './metrics.ts';

const MAX_FILE_BYTES = 2 ** 25;
const MAX_LINE_BYTES = 2 ** 16;
const MAX_PROBLEM_CHARACTERS = 16_000;
const TEST_SHARE = 0.2;
const SHAPE = 'Put one object on each line, such as {"problem": "What is 2 + 3?", "answer": "5"}.';

const someText = z.string().trim().min(1);
const oneAnswer = z.union([someText, z.number().transform(String), z.boolean().transform(String)]);
const answers = z.union([oneAnswer.transform((one) => [one]), z.array(oneAnswer).min(1)]);
const split = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(['train', 'validation', 'test']))
  .nullish();

export interface Problem {
  readonly text: string;
  /** Any of them is right. */
  readonly answers: readonly string[];
}

/** Each is in an order that the file's own does not change. */
export interface Problems {
  readonly validation: readonly Problem[];
  readonly test: readonly Problem[];
}

interface Listed extends Problem {
  readonly place: string;
  readonly isTest: boolean | undefined;
  readonly rank: string;
}

function problemOn(line: string, place: string, metric: MetricName): Listed {
  const field = <T>(name: string, schema: z.ZodType<T>, value: unknown, wanted: string): T => {
    const { success, data } = schema.safeParse(value);
    if (success) return data;
    throw new InputError(`${name} must be ${wanted}. ${SHAPE}`, place);
  };
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    throw new InputError(`this is not JSON (${messageOf(error)}). ${SHAPE}`, place);
  }
  const given = field('this', z.record(z.string(), z.unknown()), value, 'an object');
  const text = field(
    '"problem"',
    someText.max(MAX_PROBLEM_CHARACTERS),
    given.problem ?? given.question,
    `a text of up to ${MAX_PROBLEM_CHARACTERS} characters`,
  );
  const right = field('"answer"', answers, given.answer, 'a text, a number or a list of them');
  if (metric === 'number' && right.some((answer) => lastNumberIn(answer) === undefined))
    throw new InputError('"answer" holds no number. Mend it, or choose another --metric.', place);
  const side = field('"split"', split, given.split, 'train, validation or test');
  return {
    text,
    answers: right,
    place,
    isTest: side ? side === 'test' : undefined,
    rank: sha256(text),
  };
}

/** By `split` if any line has one. Else a fifth of the problems are for the test, with all their repeats. */
function divided(listed: readonly Listed[]): Problems {
  const sorted = listed.toSorted((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank));
  const ranks = [...new Set(sorted.map(({ rank }) => rank))];
  const isStated = listed.some(({ isTest }) => isTest !== undefined);
  const tested = new Set(
    isStated
      ? listed.filter(({ isTest }) => isTest).map(({ rank }) => rank)
      : ranks.slice(ranks.length - Math.round(TEST_SHARE * ranks.length)),
  );
  const leak = isStated && listed.find(({ isTest, rank }) => !isTest && tested.has(rank));
  if (leak)
    throw new InputError(
      'this problem is also among the test problems. Keep it on one side.',
      leak.place,
    );
  const side = (isTest: boolean): Problem[] =>
    sorted
      .filter(({ rank }) => tested.has(rank) === isTest)
      .map((problem) => ({ text: problem.text, answers: problem.answers }));
  return { validation: side(false), test: side(true) };
}

async function listedIn(path: string, metric: MetricName): Promise<Listed[]> {
  const found = await unlessMissing(stat(path));
  if (!found?.isFile())
    throw new InputError(
      `${found ? 'it is not a plain file' : 'there is no such file'}. Check the path.`,
    );
  if (found.size > MAX_FILE_BYTES)
    throw new InputError(
      `it is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB. Use a part of it.`,
    );
  const listed: Listed[] = [];
  for (const { number, bytes } of linesOf(await readTextFile(path))) {
    const place = `line ${number}`;
    if (bytes.length > MAX_LINE_BYTES)
      throw new InputError(
        `it is over the limit of ${MAX_LINE_BYTES / 2 ** 10} KiB. ${SHAPE}`,
        place,
      );
    // Trimming also takes the byte-order marks of files that were joined.
    const line = bytes.toString().trim();
    if (line) listed.push(problemOn(line, place, metric));
  }
  if (listed.length > 0) return listed;
  throw new InputError(`it has no problems. ${SHAPE}`);
}

/** From a JSON Lines file. */
export async function readProblems(path: string, metric: MetricName): Promise<Problems> {
  try {
    return divided(await listedIn(path, metric));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new GreenforkError('bad-import', error.in(path));
  }
}
