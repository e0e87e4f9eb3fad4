import { rowId } from '../schemas/columns.ts';
import type { ImportEvent } from '../schemas/imports.ts';
import type { DecisionRow, EpisodeRow, EpisodeSettings, SignalEvent } from '../schemas/signals.ts';
import { cycleLabelsIn } from '../src/signals/control/labels.ts';
import type { EmbeddedColumns, Piece } from '../src/store/lines.ts';
import type { AttemptFormat } from './attempt-join.ts';

/**
 * Writing JSON takes longer than parsing and checking it together. So a row holds its two events as
 * they are, and DuckDB takes the large columns from there.
 */
export const EMBEDDED_COLUMNS: EmbeddedColumns = [
  { path: ['point_event', 'decision'], columns: ['prompt', 'links', 'vehicles', 'upstream'] },
  { path: ['outcome_event', 'result'], columns: ['outcomes'] },
];

/** An object's JSON without its braces, so that a row is put together from text written once. */
function members(columns: object): string {
  return JSON.stringify(columns).slice(1, -1);
}

function longestHorizon({ horizons }: EpisodeSettings): number {
  return horizons.reduce((longest, horizon) => Math.max(longest, horizon), 0);
}

/** A row pairs a decision point with its outcomes. Each of the two events gives some of its columns. */
export const episodeAttempts: AttemptFormat<SignalEvent, Piece[]> = {
  stepTypes: ['decision-point', 'dual-outcome'],
  stepOf: (event) => event.index,
  partOf(event, { episode }, json) {
    const embedded = json ?? JSON.stringify(event);
    if (event.type === 'decision-point') {
      const small = {
        ...event.decision,
        prompt: undefined,
        links: undefined,
        vehicles: undefined,
        upstream: undefined,
      };
      return [`${members(small)},"point_event":`, embedded];
    }
    const labels = cycleLabelsIn(event.result.outcomes, longestHorizon(episode));
    const small = { ...labels, ...event.result, outcomes: undefined };
    return [`,${members(small)},"outcome_event":`, embedded];
  },
  stepCount: (finished) => finished.decisions,
  missingStep: (index) => `It finishes an episode that lacks part of its decision ${index}.`,
  rowsOf({ episode }, steps, { key, decisions, actions }) {
    const shared = members({
      episode_id: key,
      scenario: episode.scenario,
      seed: episode.seed,
      exact: episode.exact,
      rules: episode.rules,
      view: episode.view,
      policy: episode.policy,
      continuation: episode.continuation,
      horizon: longestHorizon(episode),
      backend: episode.backend,
      replicates: episode.replicates,
      share_beyond: episode.share_beyond,
      district: episode.district,
    } satisfies Partial<DecisionRow>);
    const ids = steps.map((_, index) => rowId(key, index));
    const rows = steps.map(([decision = [], result = []], index) => [
      `{"id":${JSON.stringify(ids[index])},${shared},`,
      ...decision,
      ...result,
      '}',
    ]);
    const summary: EpisodeRow = { id: key, ...episode, decisions, actions };
    return { ids, rows: { episodes: [JSON.stringify(summary)], decisions: rows } };
  },
};

export const importAttempts: AttemptFormat<ImportEvent, { id: string; json: string }> = {
  stepTypes: ['import-entry'],
  stepOf: (event) => event.index,
  partOf({ key, row: { prompt, outcomes, ...row } }) {
    const columns = {
      ...row,
      import_id: key,
      point_event: { decision: { prompt } },
      outcome_event: { result: { outcomes } },
    };
    return { id: row.id, json: JSON.stringify(columns) };
  },
  stepCount: (finished) => finished.entries,
  missingStep: (index) => `It finishes an import that lacks its entry ${index}.`,
  rowsOf({ key, source }, steps, { entries }) {
    const parts = steps.flat();
    return {
      ids: parts.map(({ id }) => id),
      rows: {
        imports: [JSON.stringify({ id: key, source, entries })],
        decisions: parts.map(({ json }) => json),
      },
    };
  },
};
