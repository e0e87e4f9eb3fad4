import { clamp, sumBy } from 'es-toolkit';
import type { Playback } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import { packTracks, type Track } from './playback.ts';
import type { Traveller } from './travellers.ts';

/** They take about 2.5 MB of a page, so that four policies on a city stay well under 20 MB. */
const MOST_POSITIONS = 2_000_000;

/** In seconds. With positions further apart, vehicles would cut across whole blocks. */
const LONGEST_INTERVAL = 5;

const FRAMES_IN_PIECE = 60;

/** Keeps as many of a run's frames as fit: all, or else every few seconds, and only then not to the end. */
export class PlaybackRecorder {
  private readonly leastInterval: number;
  private readonly pieces: Playback['pieces'] = [];
  /** Of the frames of the piece under way. */
  private times: number[] = [];
  private tracks: Track[] = [];
  private latest = new Map<Traveller, Track>();
  private positions = 0;
  private interval = 0;
  private isKept = false;

  constructor(travellers: readonly Traveller[]) {
    const seconds = sumBy(travellers, ({ trip }) => trip.duration);
    this.leastInterval = clamp(Math.ceil(seconds / MOST_POSITIONS), 1, LONGEST_INTERVAL);
  }

  async startFrame(time: number): Promise<void> {
    if (this.times.length > FRAMES_IN_PIECE) await this.closePiece();
    const last = this.times.at(-1);
    const isDue =
      last === undefined || Math.round(1000 * (time - last)) >= 1000 * this.leastInterval;
    this.isKept = isDue && this.positions < 1.1 * MOST_POSITIONS;
    if (!this.isKept) return;
    if (last !== undefined) this.interval ||= time - last;
    this.times.push(time);
  }

  see(traveller: Traveller, lane: number, position: number): void {
    if (!this.isKept) return;
    const frame = this.times.length - 1;
    const latest = this.latest.get(traveller);
    // One that SUMO has moved on was away for a while.
    const goesOn = latest !== undefined && latest.firstFrame + latest.lanes.length === frame;
    const track = goesOn ? latest : this.startTrack(traveller, frame);
    track.lanes.push(lane);
    track.positions.push(position);
    this.positions += 1;
  }

  async finish(): Promise<Omit<Playback, 'lights'>> {
    if (this.times.length > 1 || this.pieces.length === 0) await this.closePiece();
    const { pieces } = this;
    const { end } = at(pieces, pieces.length - 1);
    return { begin: at(pieces, 0).begin, end, interval: this.interval || 1, pieces };
  }

  private startTrack(traveller: Traveller, firstFrame: number): Track {
    const { number: vehicle, isBus } = traveller;
    const track = { vehicle, isBus, firstFrame, lanes: [], positions: [] };
    this.tracks.push(track);
    this.latest.set(traveller, track);
    return track;
  }

  /** Its last frame is also the first of the next, so that vehicles can be drawn between the two. */
  private async closePiece(): Promise<void> {
    const { times, latest } = this;
    const end = times.at(-1) ?? 0;
    this.pieces.push({ begin: times[0] ?? 0, end, data: await packTracks(this.tracks) });
    this.times = [end];
    this.tracks = [];
    this.latest = new Map();
    for (const [traveller, { firstFrame, lanes, positions }] of latest) {
      if (firstFrame + lanes.length < times.length) continue;
      const track = this.startTrack(traveller, 0);
      track.lanes.push(...lanes.slice(-1));
      track.positions.push(...positions.slice(-1));
    }
  }
}
