import { html, onWidth, whenNear } from './dom.ts';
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

/** For a chart that is slow to draw. Until it is scrolled to or printed, an empty one holds its place. */
export function lateChartHolder(
  title: string,
  drawingAt: (width: number, isEmpty: boolean) => Drawing,
): HTMLElement {
  let isNear = false;
  const isPrinting = (): boolean => document.documentElement.classList.contains('printing');
  const holder = chartHolder(title, (width) => drawingAt(width, !isNear && !isPrinting()));
  whenNear(holder, () => {
    isNear = true;
    if (!isPrinting()) painters.get(holder)?.(holder.clientWidth);
  });
  return holder;
}

/** A chart holds its width and its colours, and those of a phone or a dark screen do not suit paper. */
export function redrawCharts(isForPrint: boolean): void {
  document.documentElement.classList.toggle('printing', isForPrint);
  for (const holder of document.querySelectorAll('.chart'))
    painters.get(holder)?.(isForPrint ? PRINT_WIDTH : holder.clientWidth);
}
