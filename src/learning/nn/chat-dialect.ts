/** Servers differ in the fields that they take, and name one that they refuse. */
import { isEqual, mapValues } from 'es-toolkit';

export interface Sampling {
  readonly maxTokens: number;
  readonly mayThink: boolean;
  readonly temperature: number;
  readonly seed: number;
}

interface Setting {
  /** In a refusal of it. */
  readonly named: RegExp;
  /** The ways to say it, in the order of trying them. */
  readonly forms: readonly ((sampling: Sampling) => object)[];
}

const leftOut = (): object => ({});

function unlessThinking(fields: object): (sampling: Sampling) => object {
  return ({ mayThink }) => (mayThink ? {} : fields);
}

const SETTINGS = {
  // Ollama ignores the second name and would write without a limit. OpenAI's reasoning models refuse the first.
  limit: {
    named: /\bmax_tokens\b/,
    forms: [
      ({ maxTokens }) => ({ max_tokens: maxTokens }),
      ({ maxTokens }) => ({ max_completion_tokens: maxTokens }),
    ],
  },
  temperature: {
    named: /\btemperature\b/,
    forms: [({ temperature }) => ({ temperature }), leftOut],
  },
  seed: { named: /\bseed\b/, forms: [({ seed }) => ({ seed }), leftOut] },
  // This turns thinking off in vLLM and llama.cpp.
  template: {
    named: /\bchat_template_kwargs\b/,
    forms: [unlessThinking({ chat_template_kwargs: { enable_thinking: false } }), leftOut],
  },
  // And this in Ollama and OpenAI, where some models can only think less.
  effort: {
    named: /reasoning.(effort|value)|think value|support thinking/i,
    forms: [
      ...['none', 'minimal', 'low'].map((effort) => unlessThinking({ reasoning_effort: effort })),
      leftOut,
    ],
  },
} satisfies Record<string, Setting>;

/** By setting, the index of its form. */
export type Dialect = Readonly<Record<keyof typeof SETTINGS, number>>;

export const FIRST_DIALECT: Dialect = mapValues(SETTINGS, () => 0);

export function fieldsIn(dialect: Dialect, sampling: Sampling): object {
  const fields = mapValues(SETTINGS, ({ forms }: Setting, name) =>
    forms[dialect[name]]?.(sampling),
  );
  return Object.assign({}, ...Object.values(fields)) as object;
}

/** The next to try after a refusal with some text, if there is one. */
export function dialectAfter(dialect: Dialect, refusal: string): Dialect | undefined {
  const next = mapValues(SETTINGS, ({ named, forms }, name) =>
    Math.min(forms.length - 1, dialect[name] + Number(named.test(refusal))),
  );
  return isEqual(next, dialect) ? undefined : next;
}
