import { EVENT_VERSION } from '../schemas/envelope.ts';
import { type Study, STUDY_VERSION, type StudyEvent } from '../schemas/studies.ts';
import { contentId } from '../src/base/hash.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import type { SumoControl } from '../src/signals/episode/sumo-control.ts';
import { conditionsOf, type Trial } from './evaluation-events.ts';

export interface StudyTrial extends Trial {
  readonly withPlayback: boolean;
}

export function studyRunId(trial: StudyTrial, control: Policy | SumoControl): string {
  return contentId([STUDY_VERSION, conditionsOf(trial, control), trial.withPlayback]);
}

/** `blob` is the hash of all that was measured. */
export function studyRunEventOf(
  trial: StudyTrial,
  control: Policy | SumoControl,
  delay: number,
  blob: string,
): StudyEvent {
  const id = studyRunId(trial, control);
  const names = { scenario: trial.world.scenario.name, policy: trial.policy };
  const row = { ...conditionsOf(trial, control), ...names, delay, blob };
  return { type: 'study-run', schema_version: EVENT_VERSION, id, key: id, row };
}

/** `id` is the hash of the study's blob. */
export function studyEventOf({ scenario, policies, seeds }: Study, id: string): StudyEvent {
  const created = new Date().toISOString();
  const row = { scenario, policies: policies.map(({ policy }) => policy), seeds, created };
  return { type: 'study', schema_version: EVENT_VERSION, id, key: id, row };
}
