import { validateDataset } from '../../library/datasets/validate.ts';
import { command } from '../command.ts';
import { formatTable } from '../text/table.ts';
import { labelOfVersion } from '../text/versions.ts';

export default command({
  verb: validateDataset,
  takes: { datasets: '<name[@ref]>' },
  example: 'dataset validate first',
  text(result) {
    const { ok, checks } = result;
    const lines = checks.map(({ status, check, problem = '' }) => [status, check, problem]);
    const table = formatTable(['', 'check', ok ? '' : 'problem'], lines);
    return `${table}\n\n${result.verdict ?? `${labelOfVersion(result)} is sound.`}`;
  },
  failed: ({ ok }) => !ok,
});
