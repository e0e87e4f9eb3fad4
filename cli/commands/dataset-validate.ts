import { at } from '../../src/base/collections.ts';
import { command } from '../command.ts';
import { withProgress } from '../progress.ts';
import { formatTable } from '../table.ts';
import { summarise } from '../version-summary.ts';

export default command({
  takes: '<name[@ref]>',
  example: 'dataset validate first',
  flags: {},
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const { REBUILD } = await import('../../src/store/damage.ts');
    const { validate } = await import('../../src/store/validation.ts');
    const workspace = new Workspace(options);
    const version = await workspace.open(at(args, 0));
    const { store, dataset } = workspace.feed(version.name);
    const checks = await withProgress('validate', (onProgress) =>
      validate(store, dataset, version, onProgress),
    );
    const ok = checks.every(({ status }) => status === 'ok');
    const lines = checks.map(({ status, check, problem = '' }) => [status, check, problem]);
    const verdict = `${version.name}@${version.version} is ${ok ? 'sound.' : `damaged. ${REBUILD}`}`;
    return {
      json: { ...summarise(version), ok, checks },
      text: `${formatTable(['', 'check', ok ? '' : 'problem'], lines)}\n\n${verdict}`,
      failed: !ok,
    };
  },
});
