import { randomUUID } from 'node:crypto';
import { EVENT_VERSION } from '../schemas/envelope.ts';
import type { Fault, SimulationFault } from '../schemas/faults.ts';
import { type SignalEvent, signalEvent } from '../schemas/signals.ts';
import { appendEvents, type EventLog } from '../src/log/event-log.ts';

/** Each append is synced to the disk, so events go in batches. */
const EVENTS_PER_APPEND = 256;

/** A slow episode must still be heard from, or its attempt would expire. */
const MAX_SILENCE_MS = 30_000;

type Content<Event> = Event extends SignalEvent
  ? Omit<Event, 'schema_version' | 'id' | 'key' | 'attempt'>
  : never;

/** Sends the events of one attempt at an episode. */
export class EpisodeEvents {
  faults = 0;
  private readonly attempt = randomUUID();
  private unsent: SignalEvent[] = [];
  private sentAt = performance.now();

  constructor(
    private readonly log: EventLog,
    private readonly topic: string,
    private readonly episodeId: string,
  ) {}

  /** `part` tells the event from the episode's others. */
  async send(part: string, content: Content<SignalEvent>): Promise<void> {
    // Parsing also puts the keys in the schema's order, in which the materialiser is much quicker.
    this.unsent.push(
      signalEvent.parse({ ...this.envelope(part), attempt: this.attempt, ...content }),
    );
    const isDue =
      this.unsent.length >= EVENTS_PER_APPEND || performance.now() - this.sentAt > MAX_SILENCE_MS;
    if (!isDue && content.type !== 'episode-finished') return;
    await appendEvents(this.log, this.topic, this.unsent);
    [this.unsent, this.sentAt] = [[], performance.now()];
  }

  /** Sent at once, since the attempt may not last. */
  async sendFault(fault: Fault): Promise<void> {
    const part = `fault/${this.attempt}/${this.faults++}`;
    const event: SimulationFault = { type: 'simulation-fault', ...this.envelope(part), ...fault };
    await appendEvents(this.log, this.topic, [event]);
  }

  private envelope(part: string): Pick<SignalEvent, 'schema_version' | 'id' | 'key'> {
    return { schema_version: EVENT_VERSION, id: `${this.episodeId}/${part}`, key: this.episodeId };
  }
}
