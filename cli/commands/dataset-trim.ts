import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { megabytes } from '../../src/base/units.ts';
import { command } from '../command.ts';
import { toggle } from '../options.ts';
import { notify } from '../progress.ts';
import { summarise } from '../version-summary.ts';

export default command({
  takes: '<name>',
  example: 'dataset trim first --yes',
  flags: { yes: toggle('accept that rebuild then cannot go back further') },
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const { trimLog } = await import('../../consumers/trim.ts');
    const feed = await new Workspace(options).versioned(at(args, 0));
    const planned = await trimLog(feed, true);
    const { name } = planned.version;
    if (planned.bytes > 0) {
      const warning = `Trimming deletes ${megabytes(planned.bytes)} of events for good. \`dataset rebuild\` then cannot go back further than ${name}@${planned.version.version}, so only a backup can mend its files.`;
      if (!options.yes) throw new GreenforkError('bad-option', `${warning} Pass --yes to go on.`);
      notify(warning);
    }
    const { version, bytes } = planned.bytes > 0 ? await trimLog(feed, false) : planned;
    return {
      json: { ...summarise(version), bytes },
      text:
        bytes > 0
          ? `Deleted ${megabytes(bytes)} of the log of ${name}.`
          : `The log of ${name} has nothing to trim.`,
    };
  },
});
