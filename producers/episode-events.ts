import type { Fault, SimulationFault } from '../schemas/faults.ts';
import { type SignalEvent, signalEvent } from '../schemas/signals.ts';
import { appendEvents, type EventLog } from '../src/log/event-log.ts';
import { AttemptEvents } from './attempt-events.ts';

/** Sends the events of one attempt at a labelled episode. */
export class EpisodeEvents extends AttemptEvents<SignalEvent> {
  faults = 0;

  constructor(log: EventLog, topic: string, episodeId: string) {
    super(log, topic, episodeId, signalEvent);
  }

  /** Sent at once, since the attempt may not last. */
  async sendFault(fault: Fault): Promise<void> {
    const part = `fault/${this.attempt}/${this.faults++}`;
    const event: SimulationFault = { type: 'simulation-fault', ...this.envelope(part), ...fault };
    await appendEvents(this.log, this.topic, [event]);
  }
}
