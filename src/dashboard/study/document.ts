import type { Study } from '../../../schemas/studies.ts';
import { parseAddress } from '../address.ts';
import { documentFor, packed } from '../document.ts';
import type { Page } from '../page.ts';
import { studyAddresses, studyContent } from './content.ts';
import { counted, period, plain } from './words.ts';

/** A study as one HTML text, which loads nothing. */
export function studyDocument(study: Study): Promise<string> {
  const frame = {
    title: `Signal study of ${plain(study.scenario)}`,
    navigation: { label: 'Views', options: [], chosen: 0 },
    context: { storeFlags: '' },
    settled: {},
  };
  const pages = studyAddresses({ study }).map((address): [string, string] => {
    const page: Page = { ...frame, ...studyContent({ study }, parseAddress(address).parameters) };
    return [address, packed(JSON.stringify(page))];
  });
  const label = `Simulated ${period(study.window)}, with ${counted(study.seeds.length, 'seed')}`;
  return documentFor({ label, pages: Object.fromEntries(pages) });
}
