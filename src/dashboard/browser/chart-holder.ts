import { html, onWidth } from './dom.ts';
import { type Drawing, pictureOf } from './picture.ts';

/** In pixels. A little more than A4 or Letter has within its margins, so that type comes out smaller. */
const PRINT_WIDTH = 800;

const painters = new WeakMap<Element, (width: number) => void>();

/** Draws again whenever its width changes, and for print. */
export function chartHolder(title: string, drawingAt: (width: number) => Drawing): HTMLElement {
  const holder = html('div', { class: 'chart' });
  const paint = (width: number): void =>
    holder.replaceChildren(pictureOf(title, drawingAt(width), width));
  painters.set(holder, paint);
  onWidth(holder, paint);
  return holder;
}

/** A chart holds its width and its colours, and those of a phone or a dark screen do not suit paper. */
export function redrawCharts(isForPrint: boolean): void {
  document.documentElement.classList.toggle('printing', isForPrint);
  for (const holder of document.querySelectorAll('.chart'))
    painters.get(holder)?.(isForPrint ? PRINT_WIDTH : holder.clientWidth);
}
