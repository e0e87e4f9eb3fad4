import type { ListedStudy } from '../../../schemas/studies.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { Content } from '../page.ts';
import { EmptyState, type Option, type PageRequest } from '../page-request.ts';
import { studyContent } from './content.ts';
import { counted, plain } from './words.ts';

const COMMANDS = ['npx greenfork study junction --out study.html'];

function optionOf({ id, scenario, policies, seeds, created }: ListedStudy): Option {
  const time = `${created.slice(0, 16).replace('T', ' ')} UTC`;
  const parts = [scenario, time, policies.join(', '), counted(seeds.length, 'seed')];
  return { value: id, label: plain(parts.join(' · ')) };
}

/** The studies in the store, of which the newest is shown at first. */
export async function studyView(request: PageRequest): Promise<Content> {
  const { reader, parameters, pinned } = request;
  if (pinned)
    throw new EmptyState('A study is a file of its own, and no part of a report.', COMMANDS);
  const studies = await reader.studies();
  if (studies.length === 0) throw new EmptyState('No study has been made yet.', COMMANDS);
  if (parameters.id !== undefined && !studies.some(({ id }) => id === parameters.id))
    throw new GreenforkError(
      'unknown-dataset',
      'This store has no such study. Choose Study above to see those that it has.',
    );
  const [{ value: id }, picker] = request.chooseAndStay('Study', 'id', studies.map(optionOf), [
    'option',
  ]);
  return { controls: [picker], ...studyContent({ study: await reader.study(id), id }, parameters) };
}
