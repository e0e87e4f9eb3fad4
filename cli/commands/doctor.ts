import { examine } from '../../infra/checks.ts';
import { setUp } from '../../infra/setup.ts';
import { command } from '../command.ts';
import { toggle } from '../options.ts';
import { notify } from '../progress.ts';

export default command({
  example: 'doctor --fix',
  flags: { fix: toggle('first install what is missing, where that is possible') },
  async run(_, options) {
    if (options.fix) await setUp(notify);
    const checks = await examine();
    const ok = checks.every(({ present, required }) => present || !required);
    const lines = checks.map(({ name, present, detail, adds }) => {
      const line = `${(present ? 'ok' : 'missing').padEnd(8)}${name.padEnd(14)}${detail}`;
      return present ? line : `${line}\n${' '.repeat(22)}It would add: ${adds}.`;
    });
    return { json: { ok, checks }, text: lines.join('\n'), failed: !ok };
  },
});
