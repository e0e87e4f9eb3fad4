import { examine } from '../../infra/checks.ts';
import { setUpGpu } from '../../infra/gpu.ts';
import { setUp } from '../../infra/setup.ts';
import { toggle } from '../../library/options/kinds.ts';
import { verb } from '../../library/verb.ts';
import { command } from '../command.ts';

const doctor = verb(
  'doctor',
  { fix: toggle().describe('first install what is missing, where that is possible') },
  async ({ fix }, report) => {
    if (fix) {
      await setUp(report);
      await setUpGpu(report.notify);
    }
    const checks = await examine();
    return { ok: checks.every(({ present, required }) => present || !required), checks };
  },
);

export default command({
  verb: doctor,
  example: 'doctor --fix',
  text({ checks }) {
    const lines = checks.map(({ name, present, detail, adds }) => {
      const line = `${(present ? 'ok' : 'missing').padEnd(8)}${name.padEnd(14)}${detail}`;
      return present ? line : `${line}\n${' '.repeat(22)}It would add: ${adds}.`;
    });
    return lines.join('\n');
  },
  failed: ({ ok }) => !ok,
});
