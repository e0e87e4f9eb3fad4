import { addressOf } from '../address.ts';
import type { Notice, Page } from '../page.ts';
import { withPanels } from './attachments.ts';
import { redrawCharts } from './chart-holder.ts';
import { consoleOf } from './console.ts';
import { button, html, type Part, update } from './dom.ts';
import { amendAddress, currentAddress } from './location.ts';
import { panelOf } from './panel.ts';
import { pageAt, report } from './source.ts';
import { darkScheme } from './theme.ts';
import { link, noticeBox, picker } from './widgets.ts';

const REFRESH_MS = 2000;

const navigation = html('nav', { 'aria-label': 'Views' });
const state = html('span', { class: 'state' }, report?.label);
const title = html('h1');
const controls = html('div', { class: 'controls' });
const sections = html('div', { class: 'sections' });
const notices = html('div', { class: 'notices', role: 'status' });
const panels = html('div', { class: 'panels' });
const main = html(
  'main',
  { tabindex: -1 },
  html('div', { class: 'top' }, title, controls),
  sections,
  notices,
  panels,
);

let shown: Page | undefined;
let loading: AbortController | undefined;
/** Counts the reader's moves, each of which may bring the console another query. */
let visits = 0;

function showNotices(all: readonly Notice[]): void {
  update(
    notices,
    all.map((notice) => ({ key: notice.text, content: notice, make: () => noticeBox(notice) })),
  );
}

function consoleParts({ console: sqlConsole }: Page): Part[] {
  if (!sqlConsole) return [];
  const make = (): HTMLElement => consoleOf(sqlConsole, () => shown?.console?.dataset ?? '');
  return [{ key: 'console', content: [visits, sqlConsole.examples], make }];
}

function sectionParts({ sections: all }: Page): Part[] {
  if (!all) return [];
  const jumps = (): HTMLElement[] =>
    all.map(({ label, panel }) =>
      button(label, () => {
        const target = document.getElementById(`panel-${panel}`);
        target?.setAttribute('tabindex', '-1');
        target?.focus({ preventScroll: true });
        target?.scrollIntoView();
      }),
    );
  const make = (): HTMLElement => html('div', { role: 'group', 'aria-label': 'Go to' }, ...jumps());
  return [{ key: 'sections', content: all, make }];
}

function show(page: Page): void {
  if (shown?.title !== page.title) scrollTo(0, 0);
  shown = page;
  amendAddress(page.settled);
  title.textContent = page.title;
  document.title = [page.title, report?.label, 'Greenfork'].filter(Boolean).join(' · ');
  const { options, chosen } = page.navigation;
  navigation.hidden = options.length === 0;
  const links = (): HTMLElement =>
    html('div', {}, ...options.map((option, index) => link(option, index === chosen)));
  update(navigation, [{ key: 'links', content: page.navigation, make: links }]);
  update(
    controls,
    (page.controls ?? []).map((control) => ({
      key: control.label,
      content: control,
      make: () => picker(control),
    })),
  );
  update(sections, sectionParts(page));
  showNotices(page.notices ?? []);
  update(panels, [
    ...consoleParts(page),
    ...(page.panels ?? []).map((panel) => ({
      key: `panel-${panel.id}`,
      content: [panel, page.context, darkScheme.matches],
      make: () => panelOf(panel, page.context),
    })),
  ]);
}

/** The console's query is the browser's own affair, and may be longer than the server takes. */
function pageAddress(): string {
  const { view, parameters } = currentAddress();
  return addressOf(view, { ...parameters, query: undefined });
}

/** Shows the page at the address, and on the dashboard asks again until the address changes. */
async function follow(): Promise<void> {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  const isLeft = (): boolean => signal.aborted;
  visits++;
  main.setAttribute('aria-busy', 'true');
  do {
    const address = pageAddress();
    const page = await pageAt(address, signal)
      .then(withPanels)
      .catch((error: unknown) => error as Error);
    // The address changes a moment before the event that tells of it.
    if (isLeft() || address !== pageAddress()) return;
    if (page instanceof Error) showNotices([{ tone: 'warning', text: page.message }]);
    else show(page);
    main.setAttribute('aria-busy', 'false');
    if (report) return;
    state.textContent = page instanceof Error ? '○ Not updating' : '● Live';
    // A hidden page gets no frames, and so asks for nothing.
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), REFRESH_MS));
  } while (!isLeft());
}

const skip = button('Skip to the content', () => main.focus(), { class: 'skip' });
document.body.append(
  html('header', {}, skip, html('strong', {}, 'Greenfork'), navigation, state),
  main,
);
addEventListener('hashchange', () => void follow());
addEventListener('beforeprint', () => redrawCharts(true));
addEventListener('afterprint', () => redrawCharts(false));
darkScheme.addEventListener('change', () => shown && show(shown));
void follow();
