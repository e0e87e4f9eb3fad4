import { command } from '../command.ts';
import { generateFlags } from '../edge/flags.ts';

export const edgeGenerate = command({
  name: 'edge generate',
  takes: '[scenario]',
  summary: 'record offloading episodes, with what each mode of a task would have led to',
  example: 'edge generate --dataset offloads --episodes 32',
  flags: generateFlags,
  async run([scenario], options) {
    const { generateOffloads } = await import('../edge/generation.ts');
    return generateOffloads(scenario, options);
  },
});
