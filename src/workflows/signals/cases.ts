import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { sumBy } from 'es-toolkit';
import type { Action } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { greedy } from '../../signals/control/greedy.ts';
import { actionOf, type Policy, type Situation } from '../../signals/control/policy.ts';
import { situationIn } from '../../signals/models/offline.ts';
import type { Assessment } from '../../signals/models/scorer-policy.ts';
import { OBSERVATION_COLUMN, observationReader } from '../../signals/models/stored-observation.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { streamRows } from '../../store/query.ts';
import { factsOf } from './facts.ts';
import type { Decision } from './vocabulary.ts';

/** Answers may come at once, so a cancel is let through after so many rows. */
const ROWS_A_TURN = 100;

/** A stored decision, as a teacher judges it. Its `best` action loses nothing, and the other loses `stake`. */
export interface Case extends Decision {
  readonly scenario: string;
  readonly best: Action;
  readonly stake: number;
  /** What `greedy` would do. */
  readonly baseline: Action;
}

export interface Judges {
  readonly teacher: (observation: Situation['observation']) => Pick<Assessment, 'scores'>;
  readonly consulted: Policy | undefined;
}

/**
 * A teacher's odds are what an action gains on average over all futures, against what it loses. So
 * tanh(log-odds ÷ 2) is its net gain, as a share of the usual gap between the two actions' outcomes.
 * That gap grows with the root of the queue.
 */
function gainOfExtending(scores: readonly number[], halted: number): number {
  return Math.tanh((at(scores, 0) - at(scores, 1)) / 2) * Math.sqrt(10 + halted);
}

async function caseOf(
  situation: Situation,
  scenario: string,
  { teacher, consulted }: Judges,
): Promise<Case> {
  const { observation } = situation;
  const { elapsed, planned, groups } = factsOf(observation);
  const halted = sumBy(observation.vehicles.speed, (speed) => Number(speed === 0));
  const gain = gainOfExtending(teacher(observation).scores, halted);
  const advice = consulted && actionOf(await consulted.decide(situation), observation);
  return {
    elapsed,
    planned,
    groups,
    advice: advice && (() => advice),
    scenario,
    best: gain >= 0 ? 'extend' : 'switch',
    stake: Math.abs(gain),
    baseline: actionOf(await greedy.decide(situation), observation),
  };
}

/**
 * Up to `most` of the rows that meet a SQL condition, always the same ones. The scenarios take turns,
 * so that a city does not crowd out a junction, in the whole list or in any start of it.
 */
export async function casesIn(
  version: DatasetVersion,
  { where, most }: { where: string; most: number },
  judges: Judges,
  onProgress: OnProgress,
): Promise<Case[]> {
  const observe = await observationReader(version, 'cycle');
  const sql = `
    SELECT id, scenario, seed, sim_time, ${OBSERVATION_COLUMN.sql} AS observation, count
    FROM decisions JOIN (
      SELECT id, row_number() OVER (PARTITION BY scenario ORDER BY md5(id)) AS turn, count(*) OVER () AS count
      FROM decisions WHERE ${where} ORDER BY turn, scenario LIMIT ${most}
    ) USING (id) ORDER BY turn, scenario`;
  const cases: Case[] = [];
  for await (const row of streamRows(version, sql)) {
    cases.push(await caseOf(situationIn(row, observe), row.scenario as string, judges));
    onProgress(cases.length / Math.min(most, Number(row.count)));
    if (cases.length % ROWS_A_TURN === 0) await yieldToEvents();
  }
  return cases;
}
