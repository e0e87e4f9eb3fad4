import { gzipSync } from 'node:zlib';
import type { Study } from '../../../schemas/studies.ts';
import { documentFor } from '../document.ts';
import type { Page } from '../page.ts';
import { findingsOf } from './findings.ts';

/** A study's findings as one HTML text, which loads nothing. */
export function studyDocument(study: Study): Promise<string> {
  const { paragraphs, findings } = findingsOf(study);
  const texts = findings.map(({ policy, headline, statements }) => ({
    label: policy,
    text: [headline, ...statements.map(({ text }) => text)].join('\n'),
  }));
  const page: Page = {
    title: 'Signal study',
    navigation: { label: 'Views', options: [], chosen: 0 },
    context: { storeFlags: '' },
    settled: {},
    panels: [
      {
        id: 'findings',
        title: 'Findings',
        isWide: true,
        columns: ['policy', 'delay'],
        rows: study.policies.map(({ policy, delay }) => ({ policy, delay })),
        figure: { kind: 'texts', texts: [{ label: 'All', text: paragraphs.join('\n') }, ...texts] },
      },
    ],
  };
  const packed = gzipSync(JSON.stringify(page)).toString('base64');
  return documentFor({ subject: study.scenario, pages: { study: packed } });
}
