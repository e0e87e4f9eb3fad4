import { at } from '../../src/base/collections.ts';
import { command } from '../command.ts';
import { withProgress } from '../progress.ts';
import { summarise } from '../version-summary.ts';

export default command({
  takes: '<name>',
  example: 'dataset rebuild first',
  flags: {},
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const { rebuild } = await import('../../consumers/rebuild.ts');
    const feed = await new Workspace(options).existing(at(args, 0));
    const { version, keptVersion, restoredTags, lostTags, setAside } = await withProgress(
      'rebuild',
      (onProgress) => rebuild(feed, onProgress),
    );
    const lines = [
      `${version.name}@${version.version} has ${version.rows} rows, made again from the log.`,
      keptVersion !== undefined &&
        `The log starts after version ${keptVersion}, whose rows were kept as they are.`,
      setAside &&
        `The damaged tables are in ${setAside}, which you can delete. Versions count from 0 again.`,
      restoredTags.length > 0 &&
        `These tags now name new versions with the same rows: ${restoredTags.join(', ')}.`,
      lostTags.length > 0 &&
        `The log cannot give the rows of these tags: ${lostTags.join(', ')}. Restore them from a backup, or delete the tags.`,
    ];
    return {
      json: {
        ...summarise(version),
        keptVersion: keptVersion ?? null,
        restoredTags,
        lostTags,
        setAside: setAside ?? null,
      },
      text: lines.filter(Boolean).join('\n'),
      failed: lostTags.length > 0,
    };
  },
});
