// What part of a network a map or a playback shows, and the gestures that change it.
import { extent } from 'd3-array';
import { clamp } from 'es-toolkit';
import { button, html } from '../dom.ts';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A centre, and the metres around it. */
type Area = Point & Size;

/** Pixels a metre, and the pixel at which the network's origin lies. Its y runs up, and a pane's down. */
export interface Projection extends Point {
  readonly scale: number;
}

const LEAST_METRES = 40;
/** Room around the network, for the marks of the outermost signals. */
const MARGIN = 1.08;
const ZOOM_STEP = 1.6;
const KEY_STEP_PIXELS = 60;
const WHEEL_PIXELS_TO_DOUBLE = 150;

const ARROWS = new Map([
  ['ArrowLeft', { x: 1, y: 0 }],
  ['ArrowRight', { x: -1, y: 0 }],
  ['ArrowUp', { x: 0, y: 1 }],
  ['ArrowDown', { x: 0, y: -1 }],
]);

export function pixelOf({ x, y }: Point, projection: Projection): Point {
  return { x: projection.x + projection.scale * x, y: projection.y - projection.scale * y };
}

export class Viewport {
  readonly whole: Area;
  /** Whoever shows it draws again on this. */
  onChange = (): void => undefined;
  private area: Area;

  /** Each shape is x, y, x, y, … */
  constructor(shapes: readonly (readonly number[])[]) {
    const coordinates = shapes.flat();
    const [left = 0, right = 0] = extent(coordinates.filter((_, index) => index % 2 === 0));
    const [bottom = 0, top = 0] = extent(coordinates.filter((_, index) => index % 2 === 1));
    this.whole = this.area = {
      x: (left + right) / 2,
      y: (bottom + top) / 2,
      width: Math.max(LEAST_METRES, MARGIN * (right - left)),
      height: Math.max(LEAST_METRES, MARGIN * (top - bottom)),
    };
  }

  get isWhole(): boolean {
    return this.area === this.whole;
  }

  projection({ width, height }: Size): Projection {
    const scale = Math.min(width / this.area.width, height / this.area.height);
    return { scale, x: width / 2 - scale * this.area.x, y: height / 2 + scale * this.area.y };
  }

  showWhole(): void {
    this.area = this.whole;
    this.onChange();
  }

  /** The centre stays within the network, so that a reader cannot lose it. */
  show({ x, y, width, height }: Area): void {
    const { whole } = this;
    this.area = {
      x: clamp(x, whole.x - whole.width / 2, whole.x + whole.width / 2),
      y: clamp(y, whole.y - whole.height / 2, whole.y + whole.height / 2),
      width,
      height,
    };
    this.onChange();
  }

  /** Moves the picture by some pixels of a pane. */
  pan(by: Point, pane: Size): void {
    if (this.isWhole) return;
    const { scale } = this.projection(pane);
    this.show({ ...this.area, x: this.area.x - by.x / scale, y: this.area.y + by.y / scale });
  }

  /** `fixed` is the place that stays where it is, in metres from the centre. */
  zoom(wanted: number, fixed: Point = { x: 0, y: 0 }): void {
    const { x, y, width, height } = this.area;
    const side = Math.max(width, height);
    const factor = Math.min(wanted, side / LEAST_METRES);
    if (side / factor >= 0.999 * Math.max(this.whole.width, this.whole.height)) this.showWhole();
    else
      this.show({
        x: x + fixed.x * (1 - 1 / factor),
        y: y + fixed.y * (1 - 1 / factor),
        width: width / factor,
        height: height / factor,
      });
  }
}

/** Lets a pane be dragged, pinched, double-clicked, and zoomed by the wheel with Ctrl. `frame` has its size. */
export function steer(pane: HTMLElement | SVGElement, frame: Element, viewport: Viewport): void {
  const target: GlobalEventHandlers = pane;
  const pointers = new Map<number, Point>();
  const zoomAt = ({ x, y }: Point, factor: number): void => {
    const box = frame.getBoundingClientRect();
    const { scale } = viewport.projection(box);
    const across = x - box.x - box.width / 2;
    const down = y - box.y - box.height / 2;
    viewport.zoom(factor, { x: across / scale, y: -down / scale });
  };
  target.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    pane.setPointerCapture(event.pointerId);
  });
  target.addEventListener('pointermove', ({ pointerId, x, y }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    pointers.set(pointerId, { x, y });
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (!other) {
      viewport.pan({ x: x - last.x, y: y - last.y }, frame.getBoundingClientRect());
      return;
    }
    const apart = (point: Point): number => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    zoomAt(other, apart({ x, y }) / apart(last));
  });
  target.addEventListener('lostpointercapture', ({ pointerId }) => pointers.delete(pointerId));
  target.addEventListener('dblclick', (event) => zoomAt(event, 2));
  // The wheel alone scrolls the page. A pinch on a touchpad comes as the wheel with Ctrl.
  const onWheel = (event: WheelEvent): void => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomAt(event, 2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE));
  };
  target.addEventListener('wheel', onWheel, { passive: false });
}

/** Buttons that zoom. While one has the focus, the arrow keys move the picture. */
export function zoomButtons(viewport: Viewport, pane: () => Size): HTMLElement {
  const buttons = html(
    'div',
    {
      class: 'actions zoom',
      role: 'group',
      'aria-label': 'Zoom. The arrow keys move the picture.',
    },
    button('+', () => viewport.zoom(ZOOM_STEP), { 'aria-label': 'Zoom in' }),
    button('−', () => viewport.zoom(1 / ZOOM_STEP), { 'aria-label': 'Zoom out' }),
  );
  buttons.addEventListener('keydown', (event) => {
    const arrow = ARROWS.get(event.key);
    if (!arrow) return;
    event.preventDefault();
    viewport.pan({ x: arrow.x * KEY_STEP_PIXELS, y: arrow.y * KEY_STEP_PIXELS }, pane());
  });
  return buttons;
}

/** The longest round distance that fits into some pixels. */
export function scaleBar(scale: number, room: number): { pixels: number; label: string } {
  const most = room / scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
  return { pixels: metres * scale, label: metres >= 1000 ? `${metres / 1000} km` : `${metres} m` };
}
