import { command } from '../command.ts';
import { generateFlags } from '../edge/flags.ts';

export default command({
  takes: '[scenario]',
  example: 'edge generate --dataset offloads --episodes 32',
  flags: generateFlags,
  async run([scenario], options) {
    const { generateOffloads } = await import('../edge/generation.ts');
    return generateOffloads(scenario, options);
  },
});
