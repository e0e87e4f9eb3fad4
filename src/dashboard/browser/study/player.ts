// Two policies side by side on the same traffic.
import { range } from 'es-toolkit';
import type { Playback } from '../../../../schemas/studies.ts';
import { at } from '../../../base/collections.ts';
import { messageOf } from '../../../base/errors.ts';
import { clockName } from '../../../base/format.ts';
import type { Player, Stage } from '../../study/figures.ts';
import { attachmentAt } from '../attachments.ts';
import { button, html, whenNear } from '../dom.ts';
import { dropDown, noticeBox } from '../widgets.ts';
import { placeControls, showSignal } from './places.ts';
import { type Moment, PlaybackBuffer } from './playback-buffer.ts';
import { HALTED_SPEED, Painter } from './stage.ts';
import { pixelOf, type Size, steer, Viewport } from './viewport.ts';

/** Times real time. */
const SPEEDS = [1, 2, 5, 10, 30, 60];
const FIRST_SPEED = 5;

/** The network begins empty, so the playback opens this share of the way in. */
const FIRST_SHARE = 0.25;

/** A hidden page gets no frames, and must not leap ahead when it is shown again. */
const MOST_FRAME_SECONDS = 0.25;

const KEYS = ['moving', 'halted', 'red', 'yellow', 'green'];

/** What the reader has set, which outlasts the panel. */
interface Settings {
  time: number;
  speed: number;
  isPlaying: boolean;
  /** For each side, a place in the policies. */
  readonly sides: number[];
  readonly viewport: Viewport;
}

const remembered = new Map<string, Settings>();

function firstSettings({ begin, end, policies }: Player, { lanes, signals }: Stage): Settings {
  const viewport = new Viewport(lanes.map(({ shape }) => shape));
  if (signals[0]) showSignal(viewport, signals[0]);
  const time = Math.round(begin + FIRST_SHARE * (end - begin));
  const sides = range(Math.min(2, policies.length));
  return { time, speed: FIRST_SPEED, isPlaying: false, sides, viewport };
}

function clockOf(time: number): string {
  return clockName(Math.floor(time)).padEnd(8, ':00');
}

/** The elements of one side. */
interface Side {
  readonly canvas: HTMLCanvasElement;
  readonly count: HTMLElement;
}

class Screen {
  readonly element: HTMLElement;
  private readonly painter: Painter;
  private readonly sides: Side[] = [];
  private readonly buffers = new Map<number, PlaybackBuffer>();
  private readonly toggle = button('Play', () => this.playOrPause(), { class: 'primary' });
  private readonly clock = html('span', { class: 'clock' });
  private readonly slider = html('input', { type: 'range', 'aria-label': 'Time' });
  /** When the frame before was shown, in milliseconds, while it plays. */
  private lastFrame: number | undefined;
  private isStale = false;
  private isRunning = false;

  constructor(
    private readonly player: Player,
    private readonly stage: Stage,
    private readonly settings: Settings,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.painter = new Painter(stage);
    const panes = settings.sides.map((_, side) => this.paneOf(side));
    const keys = KEYS.map((key) => html('span', {}, html('i', { class: key }), key));
    this.element = html(
      'div',
      {},
      html(
        'div',
        { class: 'heading' },
        placeControls(settings.viewport, stage.signals, () => this.size()),
        html('div', { class: 'keys' }, ...keys),
      ),
      html('div', { class: 'sides' }, ...panes),
      this.transport(),
    );
    settings.viewport.onChange = () => {
      // Not from the start, when a finger that passes over it still means to scroll the page.
      this.element.classList.toggle('zoomed', !settings.viewport.isWhole);
      this.refresh();
    };
    new ResizeObserver(() => this.refresh()).observe(this.element);
  }

  private paneOf(side: number): HTMLElement {
    const { settings, player } = this;
    const canvas = html('canvas', { role: 'img', 'aria-label': `Traffic, side ${side + 1}` });
    const count = html('span', { class: 'note count' });
    steer(canvas, canvas, settings.viewport);
    this.sides.push({ canvas, count });
    const labels = player.policies.map(({ label }) => label);
    const choice = dropDown('Policy', labels, at(settings.sides, side), (policy) => {
      settings.sides[side] = policy;
      this.refresh();
    });
    return html('div', { class: 'side' }, html('div', { class: 'heading' }, choice, count), canvas);
  }

  private transport(): HTMLElement {
    const { settings, player, slider } = this;
    Object.assign(slider, { min: player.begin, max: player.end });
    slider.addEventListener('input', () => {
      settings.time = slider.valueAsNumber;
      this.refresh();
    });
    const speed = dropDown(
      'Speed',
      SPEEDS.map((speed) => `${speed}×`),
      SPEEDS.indexOf(settings.speed),
      (index) => (settings.speed = at(SPEEDS, index)),
    );
    return html('div', { class: 'actions transport' }, this.toggle, this.clock, slider, speed);
  }

  private playOrPause(): void {
    const { settings, player } = this;
    settings.isPlaying = !settings.isPlaying;
    if (settings.isPlaying && settings.time >= player.end) settings.time = player.begin;
    this.refresh();
  }

  private size(): Size {
    const { clientWidth: width, clientHeight: height } = at(this.sides, 0).canvas;
    return { width, height };
  }

  /** Frames are shown one at a time, and a request during one leads to one more. */
  private refresh(): void {
    this.isStale = true;
    if (this.isRunning) return;
    this.isRunning = true;
    this.run()
      .catch(this.onFailure)
      .finally(() => (this.isRunning = false));
  }

  private async run(): Promise<void> {
    this.lastFrame = undefined;
    while (this.isStale || this.settings.isPlaying) {
      const now = await new Promise(requestAnimationFrame);
      if (!this.element.isConnected) return;
      this.isStale = false;
      this.advance(now);
      const { time, sides } = this.settings;
      const moments = await Promise.all(
        sides.map(async (side) => (await this.bufferOf(side)).at(time)),
      );
      moments.forEach((moment, side) => this.show(at(this.sides, side), moment));
      this.showTime(time);
    }
  }

  private advance(now: number): void {
    const { settings, player } = this;
    const seconds = Math.min(MOST_FRAME_SECONDS, (now - (this.lastFrame ?? now)) / 1000);
    this.lastFrame = now;
    if (!settings.isPlaying) return;
    settings.time = Math.min(player.end, settings.time + seconds * settings.speed);
    settings.isPlaying = settings.time < player.end;
  }

  private async bufferOf(policy: number): Promise<PlaybackBuffer> {
    const { address } = at(this.player.policies, policy);
    const buffer =
      this.buffers.get(policy) ??
      new PlaybackBuffer(await attachmentAt<Playback>(address), this.stage);
    this.buffers.set(policy, buffer);
    return buffer;
  }

  private showTime(time: number): void {
    const { settings, slider, toggle } = this;
    const label = settings.isPlaying ? 'Pause' : 'Play';
    // A button whose text is replaced between the press and the release gets no click.
    if (toggle.textContent !== label) toggle.textContent = label;
    this.clock.textContent = clockOf(time);
    slider.valueAsNumber = settings.time;
    slider.setAttribute('aria-valuetext', clockOf(time));
  }

  private show({ canvas, count }: Side, { states, vehicles }: Moment): void {
    const size = this.size();
    if (size.width === 0) return;
    const projection = this.settings.viewport.projection(size);
    const inView = vehicles.filter((vehicle) => {
      const { x, y } = pixelOf(vehicle, projection);
      return x >= 0 && x <= size.width && y >= 0 && y <= size.height;
    });
    this.painter.paint(canvas, size, projection, states, vehicles);
    const halted = inView.filter(({ speed }) => speed < HALTED_SPEED).length;
    count.textContent = `${halted} of ${inView.length} in view halted`;
  }
}

export function playerOf(player: Player): HTMLElement {
  const holder = html('div', { class: 'player' }, html('p', { class: 'empty' }, 'Loading…'));
  const fail = (error: unknown): void => {
    const text = messageOf(error);
    holder.replaceChildren(noticeBox({ tone: 'warning', text }), button('Try again', open));
  };
  const show = (stage: Stage): void => {
    const settings = remembered.get(player.stage) ?? firstSettings(player, stage);
    remembered.set(player.stage, settings);
    holder.replaceChildren(new Screen(player, stage, settings, fail).element);
  };
  const open = (): void => void attachmentAt<Stage>(player.stage).then(show).catch(fail);
  // A city's playback is megabytes, which the rest of the page must not wait for.
  whenNear(holder, open);
  return holder;
}
