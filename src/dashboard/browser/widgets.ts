import type { Control, Link, Notice } from '../page.ts';
import { html } from './dom.ts';
import { hasPage } from './source.ts';

/** Of the labels of a control that is shown as a row of links. */
const MOST_CHARACTERS_IN_ROW = 32;

/** Text in which `backticks` mark code. */
export function prose(text: string): (Node | string)[] {
  return text.split('`').map((piece, index) => (index % 2 === 1 ? html('code', {}, piece) : piece));
}

/** Plain text where a report lacks the page. */
export function link({ label, address }: Link, isCurrent = false, focus = label): HTMLElement {
  if (!hasPage(address)) return html('span', {}, label);
  const attributes = { 'data-focus': focus, 'aria-current': isCurrent && 'page' };
  return html('a', { href: `#${address}`, ...attributes }, label);
}

export function dropDown(
  label: string,
  options: readonly string[],
  chosen: number,
  choose: (index: number) => void,
): HTMLElement {
  const select = html(
    'select',
    { 'data-focus': label },
    ...options.map((option) => html('option', {}, option)),
  );
  select.selectedIndex = chosen;
  select.addEventListener('change', () => choose(select.selectedIndex));
  return html('label', { class: 'control' }, html('span', {}, label), select);
}

export function picker({ label, options, chosen }: Control, mayBeRow = false): HTMLElement {
  const offered = options.filter(({ address }, index) => index === chosen || hasPage(address));
  const labels = offered.map((option) => option.label);
  if (mayBeRow && labels.join('').length <= MOST_CHARACTERS_IN_ROW && labels.length <= 4) {
    const links = offered.map((option) => link(option, option === options[chosen]));
    const row = html('div', { class: 'segments', role: 'group', 'aria-label': label }, ...links);
    return html('div', { class: 'control' }, html('span', {}, label), row);
  }
  const current = offered.findIndex((option) => option === options[chosen]);
  const menu = dropDown(
    label,
    labels,
    current,
    (index) => (location.hash = offered[index]?.address ?? ''),
  );
  const missing = options.length - offered.length;
  if (missing > 0)
    menu
      .querySelector('select')
      ?.append(html('option', { disabled: '' }, `${missing} more, not in this report`));
  return menu;
}

export function noticeBox({ tone, text, commands = [] }: Notice): HTMLElement {
  return html(
    'div',
    { class: `notice ${tone}` },
    html('p', {}, tone === 'warning' && html('strong', {}, 'Warning: '), ...prose(text)),
    commands.length > 0 && html('pre', {}, commands.join('\n')),
  );
}

/** What may be larger than its place. It takes the focus, so that the keyboard scrolls it. */
export function scroller(label: string, content: Node): HTMLElement {
  const attributes = { role: 'group', tabindex: 0, 'aria-label': label, 'data-focus': label };
  return html('div', { class: 'scroller', ...attributes }, content);
}
