import { type TransitionEvent, transitionEvent } from '../schemas/transitions.ts';
import { at } from '../src/base/collections.ts';
import { contentId } from '../src/base/hash.ts';
import type { World } from '../src/signals/episode/world.ts';
import type { EventLog } from '../src/log/event-log.ts';
import type { Environment, Step } from '../src/marl/environment.ts';
import type { AgentState, Objective } from '../src/marl/state.ts';
import { AttemptEvents } from './attempt-events.ts';

export interface TransitionSource {
  readonly log: EventLog;
  readonly topic: string;
  readonly world: World;
  readonly objective: Objective;
  /** The name of what acts. */
  readonly policy: string;
  /** With its seed, all that tells an episode from others. One with the same is not recorded again. */
  identity(): string;
}

function stored({
  phase,
  waves,
  queues,
  waits,
}: AgentState): (TransitionEvent & { type: 'transitions' })['agents'][0]['state'] {
  return { phase, waves: [...waves], queues: [...queues], waits: [...waits] };
}

/** An environment that sends its transitions to the log. `reset` and `close` finish episodes that were cut short. */
export function recording(environment: Environment, source: TransitionSource): Environment {
  const { log, topic, world, objective, policy } = source;
  let senders: AttemptEvents<TransitionEvent>[] = [];
  let steps: number = 0;
  let latest: Step;
  const finish = async (): Promise<void> => {
    for (const sender of senders.splice(0))
      if (steps > 0) await sender.send('finished', { type: 'transitions-finished', steps });
  };
  return {
    team: environment.team,
    steps: environment.steps,
    async reset(seeds, teacher) {
      // A reset that is refused leaves the episodes running, and so recording.
      latest = await environment.reset(seeds, teacher);
      await finish();
      steps = 0;
      senders = seeds.map(
        (seed) =>
          new AttemptEvents(log, topic, contentId([source.identity(), seed]), transitionEvent),
      );
      for (const [index, sender] of senders.entries()) {
        const episode = {
          scenario: world.scenario.name,
          scenario_hash: world.hash,
          seed: at(seeds, index),
          policy: teacher ? `${policy} with teacher` : policy,
          sumo_version: world.toolchain.sumoVersion,
          queue_weight: objective.queue,
          wait_weight: objective.wait,
        };
        await sender.send('started', { type: 'transitions-started', episode });
      }
      return latest;
    },
    async step(actions) {
      const before = latest;
      const after = await environment.step(actions);
      const step = steps++;
      latest = after;
      for (const [episode, sender] of senders.entries()) {
        const agents = environment.team.agents.map(({ id }, agent) => ({
          signal_id: id,
          state: stored(at(at(before.states, episode), agent)),
          action: at(at(actions, episode), agent),
          reward: at(at(after.rewards, episode), agent),
          next_state: stored(at(at(after.states, episode), agent)),
        }));
        await sender.send(String(step), {
          type: 'transitions',
          step,
          sim_time: before.time,
          done: after.done,
          agents,
        });
      }
      if (after.done) await finish();
      return after;
    },
    async close() {
      await finish().finally(() => environment.close());
    },
  };
}
