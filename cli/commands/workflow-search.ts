import { refuseFirst } from '../../src/base/errors.ts';
import { command, flagName } from '../command.ts';
import { useDevice } from '../devices.ts';
import { loraFlags } from '../language-flags.ts';
import { type Flags, givenAmong } from '../options.ts';
import {
  generatorFlags,
  problemFlags,
  searchFlags,
  type SearchOptions,
  signalFlags,
} from '../workflows/flags.ts';

function checkArguments(reference: string | undefined, options: SearchOptions): void {
  const { problems, executor, writer, model, mode, flatEpochs } = options;
  const unused = (flags: Flags, reason: string): string | undefined => {
    const [name] = givenAmong(flags, options);
    return name && `${flagName(name)} is for ${reason}. Leave it out.`;
  };
  const faults = [
    (reference === undefined) === (problems === undefined) &&
      'Give either a dataset of signal decisions, or --problems.',
    problems === undefined
      ? unused(problemFlags, 'a search with --problems')
      : unused(signalFlags, 'a search on a dataset'),
    problems !== undefined &&
      executor === undefined &&
      '--problems needs --executor, the model that answers the calls of a workflow.',
    writer !== undefined && unused(generatorFlags, 'the generator, which --writer replaces'),
    model === 'tiny' && unused(loraFlags, 'a pretrained --model'),
    mode === 'flat' &&
      flatEpochs > 0 &&
      'With --mode flat every epoch is flat. Leave out --flat-epochs.',
  ];
  refuseFirst(faults);
}

export default command({
  takes: '[name[@ref]]',
  example: 'workflow search first@0 --out searches/first',
  flags: searchFlags,
  async run([reference], options) {
    checkArguments(reference, options);
    useDevice(options.device);
    return (await import('../workflows/search.ts')).searchAndChoose(reference, options);
  },
});
