import type { Playback } from '../../../../schemas/studies.ts';
import {
  pieceAt,
  type PlacedVehicle,
  stateAt,
  type Track,
  unpackTracks,
  vehiclesAt,
} from '../../../signals/study/playback.ts';
import type { Stage } from '../../study/figures.ts';

export interface Moment {
  readonly vehicles: readonly PlacedVehicle[];
  /** The signals' lights, in the stage's order. */
  readonly states: readonly string[];
}

type Piece = Playback['pieces'][number];

/** One policy's playback. A city's hour is too much to hold, so just two pieces are kept unpacked. */
export class PlaybackBuffer {
  private readonly lights: (Playback['lights'][number] | undefined)[];
  private unpacked = new Map<Piece, Promise<Track[]>>();

  constructor(
    private readonly playback: Playback,
    private readonly stage: Stage,
  ) {
    this.lights = stage.signals.map(({ id }) =>
      playback.lights.find(({ signal }) => signal === id),
    );
  }

  async at(time: number): Promise<Moment> {
    const { playback, stage } = this;
    const states = this.lights.map((light) => (light ? stateAt(light, time) : ''));
    const piece = pieceAt(playback, time);
    if (!piece) return { states, vehicles: [] };
    // The next is unpacked ahead, so that playing does not stall where they meet.
    const index = playback.pieces.indexOf(piece);
    const wanted = playback.pieces.slice(index, index + 2);
    this.unpacked = new Map(
      wanted.map((next) => [next, this.unpacked.get(next) ?? unpackTracks(next.data)]),
    );
    const tracks = (await this.unpacked.get(piece)) ?? [];
    const frame = (time - piece.begin) / playback.interval;
    return { states, vehicles: vehiclesAt(tracks, stage.lanes, frame, playback.interval) };
  }
}
