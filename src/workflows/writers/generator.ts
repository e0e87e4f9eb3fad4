import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { chunk, uniqBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { storedName } from '../../base/paths.ts';
import type { Random } from '../../base/random.ts';
import { PromptBatch } from '../../learning/nn/completions.ts';
import { onDevice } from '../../learning/nn/devices/current.ts';
import type { Arrays } from '../../learning/nn/files/safetensors.ts';
import { scoped } from '../../learning/nn/gradients.ts';
import type { Adam } from '../../learning/nn/optimizer.ts';
import { drawToken } from '../../learning/nn/sampling.ts';
import type { Tokens } from '../../learning/nn/tokenizer.ts';
import { type PpoSettings, ppoUpdate, type Sample, valuesAlong } from '../../learning/train/ppo.ts';
import type { LoadedModel, TrainableModel } from '../../learning/train/trainable-model.ts';
import type { Metrics } from '../../learning/train/task.ts';
import { withoutValueHead } from '../../learning/train/value-head.ts';
import type { SearchContext, Draft, Request, Writer } from '../search/writer.ts';
import type { Form } from './forms.ts';

export interface GeneratorSettings extends PpoSettings {
  readonly maxTokens: number;
  /** Replies that are written at once. */
  readonly decodeBatchSize: number;
}

export interface GeneratorParts {
  readonly trainable: TrainableModel;
  readonly form: Form;
  readonly loaded: LoadedModel;
  /** It holds the value head too. */
  readonly optimizer: Adam;
}

/** The trainable writer. It decodes freely, so its syntax errors are real. */
export class Generator implements Writer {
  constructor(
    private readonly parts: GeneratorParts,
    private readonly settings: GeneratorSettings,
  ) {}

  get name(): string {
    return storedName(this.parts.trainable.label);
  }

  get updates(): number {
    return this.parts.optimizer.updates;
  }

  async write(requests: readonly Request[]): Promise<Draft[]> {
    const prompts = requests.map(({ context }) => this.promptFor(context));
    const fitting = requests.flatMap(({ random }, index) => {
      const prompt = at(prompts, index);
      return 'error' in prompt ? [] : [{ prompt, random }];
    });
    const drafts: Draft[] = [];
    for (const some of chunk(fitting, this.settings.decodeBatchSize))
      drafts.push(...(await onDevice(this.parts.loaded.device, () => this.complete(some))));
    let next = 0;
    return prompts.map((prompt) => ('error' in prompt ? prompt : at(drafts, next++)));
  }

  /** A context that is too long to answer can only fail. */
  async values(contexts: readonly SearchContext[]): Promise<number[]> {
    const { loaded, optimizer } = this.parts;
    const prompts = contexts.map((context) => this.promptFor(context));
    // The episodes of an epoch start from the same few workflows.
    const distinct = uniqBy(
      prompts.flatMap((prompt) => ('error' in prompt ? [] : [prompt])),
      String,
    );
    const values = await valuesAlong(
      loaded.modelWith(optimizer.weights),
      distinct.map((prompt) => ({ prompt, tokens: [0] })),
      this.settings.decodeBatchSize,
      loaded.device,
    );
    const keys = distinct.map(String);
    return prompts.map((prompt) =>
      'error' in prompt ? -1 : at(at(values, keys.indexOf(String(prompt))), 0),
    );
  }

  learn(samples: readonly Sample[], random: Random): Promise<Metrics> {
    const { loaded, optimizer } = this.parts;
    return ppoUpdate(samples, { ...loaded, optimizer, random }, this.settings);
  }

  /** All that a checkpoint holds. */
  save(): Promise<Arrays> {
    return onDevice(this.parts.loaded.device, () => this.parts.optimizer.save());
  }

  /** As a model, or an adapter, in Hugging Face's layout. */
  async files(): Promise<Record<string, Buffer>> {
    const { loaded, optimizer, trainable } = this.parts;
    return trainable.encode(
      withoutValueHead(await onDevice(loaded.device, () => optimizer.arrays())),
    );
  }

  async close(): Promise<void> {
    const { loaded, optimizer } = this.parts;
    await onDevice(loaded.device, () => optimizer.dispose());
    await loaded.close();
  }

  private promptFor(context: SearchContext): Tokens | { error: string } {
    const { loaded, form } = this.parts;
    try {
      return loaded.tokenizer.encodePrompt(form.chat(context), this.settings.maxTokens);
    } catch (error) {
      if (error instanceof GreenforkError && error.code === 'bad-state')
        return { error: error.message };
      throw error;
    }
  }

  private async complete(jobs: readonly { prompt: Tokens; random: Random }[]): Promise<Draft[]> {
    const { loaded, optimizer } = this.parts;
    const { maxTokens, temperature } = this.settings;
    const logProbs = jobs.map((): number[] => []);
    const groups = await scoped(() =>
      new PromptBatch(
        loaded.modelWith(optimizer.weights),
        jobs.map(({ prompt }) => prompt),
      ).generate({
        groupSize: 1,
        maxTokens,
        stops: loaded.tokenizer.stops,
        choose(probabilities, job) {
          const { token, logProb } = drawToken(probabilities, temperature, at(jobs, job).random);
          at(logProbs, job).push(logProb);
          return token;
        },
        // A token blocks, so this is when Ctrl-C gets through.
        shouldContinue: () => yieldToEvents(true),
      }),
    );
    return groups.flat().map((tokens, job) => ({
      text: loaded.tokenizer.decodeAnswer(tokens),
      completion: { prompt: at(jobs, job).prompt, tokens, logProbs: at(logProbs, job) },
    }));
  }
}
