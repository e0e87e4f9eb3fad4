// The figures of a study that are words.
import type { Findings, Glossary, Statement } from '../../study/figures.ts';
import { html } from '../dom.ts';

function statementList(kind: string, statements: readonly Statement[]): HTMLElement {
  const entries = statements.map(({ label, text }) =>
    html('div', {}, html('dt', {}, label), ...text.split('\n').map((line) => html('dd', {}, line))),
  );
  return html('dl', { class: kind }, ...entries);
}

export function findingsOf({ paragraphs, findings }: Findings): HTMLElement {
  const cards = findings.map(({ policy, description, verdict, headline, statements }) =>
    html(
      'div',
      { class: `finding ${verdict}` },
      html('h3', {}, policy),
      html('p', { class: 'note' }, description),
      html('p', { class: 'headline' }, headline),
      statementList('statements', statements),
    ),
  );
  return html(
    'div',
    { class: 'findings' },
    ...paragraphs.map((text) => html('p', { class: 'lead' }, text)),
    cards.length > 0 && html('div', { class: 'cards' }, ...cards),
  );
}

export function glossaryOf({ entries }: Glossary): HTMLElement {
  return statementList('glossary', entries);
}
