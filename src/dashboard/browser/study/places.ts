import type { PlacedSignal } from '../../study/figures.ts';
import { html } from '../dom.ts';
import { type Size, type Viewport, zoomButtons } from './viewport.ts';

/** Around a signal: enough for its queues, with single vehicles still to be made out. */
const SIGNAL_METRES = 180;

export function showSignal(viewport: Viewport, { position }: PlacedSignal): void {
  viewport.show({ ...position, width: SIGNAL_METRES, height: SIGNAL_METRES });
}

/** A menu that goes to the whole network or to a signal, and the buttons that zoom. */
export function placeControls(
  viewport: Viewport,
  signals: readonly PlacedSignal[],
  pane: () => Size,
): HTMLElement {
  // Once it is left it shows its label again, since a drag would make any choice that it showed untrue.
  const select = html(
    'select',
    { 'aria-label': 'Zoom to', 'data-focus': 'Zoom to' },
    html('option', { hidden: '' }, 'Zoom to…'),
    html('option', {}, 'The whole network'),
    ...signals.map(({ label }) => html('option', {}, label)),
  );
  select.addEventListener('change', () => {
    const signal = signals[select.selectedIndex - 2];
    if (signal) showSignal(viewport, signal);
    else viewport.showWhole();
  });
  select.addEventListener('blur', () => (select.selectedIndex = 0));
  return html('div', { class: 'actions places' }, select, zoomButtons(viewport, pane));
}
