/** The loop of `train --follow`. Each step is noted in the run's card first, and can be repeated after a crash. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sumBy } from 'es-toolkit';
import type { Verdict } from '../../schemas/models.ts';
import { decisionsTable } from '../../schemas/signals.ts';
import { type ErrorCode, GreenforkError, refuse } from '../../src/base/errors.ts';
import { claimFolder } from '../../src/base/run-folder.ts';
import type { FinishedCard } from '../../src/learning/train/model-folder.ts';
import { IMPORTED } from '../../src/signals/control/imported-prompt.ts';
import { taskOfCard } from '../../src/signals/models/signal-model.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { labelOf } from '../../src/store/union.ts';
import { ACCEPTED_PREFIX } from '../accepted-models.ts';
import type { Workspace } from '../workspace.ts';
import type { Candidate } from './candidate.ts';
import {
  folderOfRound,
  type FollowCard,
  newCard,
  publishRound,
  readFollowCard,
  removeOldRounds,
  type Round,
  writeFollowCard,
} from './folder.ts';
import { openPinned, pinVersions, releasePins } from './pins.ts';
import { modelNameOf, recordBeginning, recordVerdict } from './records.ts';
import { roundRowsOf } from './rows.ts';
import { describeVerdict, verdictOn } from './verdict.ts';

const POLL_MS = 500;

/** A version can be vacuumed before it is pinned, and a dataset can be deleted or made anew. */
const GONE: readonly ErrorCode[] = ['unknown-dataset', 'unknown-version'];

export interface FollowRequest {
  readonly datasets: readonly string[];
  readonly out: string;
  readonly overwrite: boolean;
  /** Of what must stay the same for one round to go on from another. */
  readonly settingsId: string;
  readonly startsFrom: readonly (string | undefined)[];
  /** Whether the run starts from a trained controller, which its first candidate then has to beat. */
  readonly startsTrained: boolean;
  readonly roundRows: number;
  trainCandidate(candidate: Candidate): Promise<FinishedCard>;
}

export interface FollowResult {
  readonly out: string;
  /** The name by which any machine with this store finds the accepted model. */
  readonly policy: string;
  /** How many have had a verdict, in this call and earlier ones. */
  readonly rounds: number;
  /** That of the model in `out`. */
  readonly accepted: Verdict | null;
}

async function claimRun(workspace: Workspace, request: FollowRequest): Promise<FollowCard> {
  const { out, overwrite, startsFrom, datasets, settingsId } = request;
  const claim = await claimFolder(out, {
    kind: 'follow',
    overwrite,
    startsFrom,
    readCard: readFollowCard,
    difference: (found) =>
      found.settingsId === settingsId ? undefined : 'a run on other datasets, or of another model',
    resumesAnyway: () => true,
    isEmpty: (found) => !found.accepted && !found.current?.verdict,
  });
  if (claim.resumed) return claim.resumed;
  // A damaged card is being overwritten, and its tags cannot be told.
  const replaced = await readFollowCard(out).catch(() => undefined);
  const card = newCard(datasets, settingsId);
  await claim.start(card);
  if (replaced) await releasePins(workspace, replaced, []);
  return card;
}

class FollowingRun {
  /** How many rows the datasets had when they were last found to have nothing to learn from. */
  private triedRows: number | undefined;
  private lastWait: string | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly request: FollowRequest,
    public card: FollowCard,
  ) {}

  /** Takes the round under way to its end, or else the next. */
  async advance(): Promise<void> {
    await removeOldRounds(this.request.out, this.card);
    await releasePins(this.workspace, this.card);
    try {
      const round = this.card.current ?? (await this.begin(await this.awaitNewRows()));
      await this.conclude(round, this.card.current?.verdict ?? (await this.judge(round)));
    } catch (error) {
      if (!(error instanceof GreenforkError) || this.card.current?.verdict) throw error;
      if (error.code === 'empty-dataset') {
        this.triedRows = this.card.current?.rows;
        this.tellWait(`Waiting for more rows. ${error.message}`);
      } else if (!GONE.includes(error.code)) throw error;
      await this.save({ current: undefined });
      await this.pause();
    }
  }

  private async save(changes: Partial<FollowCard>): Promise<void> {
    const card = { ...this.card, ...changes };
    await writeFollowCard(this.request.out, card);
    this.card = card;
  }

  private pause(): Promise<void> {
    return sleep(POLL_MS, undefined, { signal: this.workspace.report.signal });
  }

  private tellWait(message: string): void {
    if (message !== this.lastWait) this.workspace.report.notify(message);
    this.lastWait = message;
  }

  /** The latest versions, once they have other rows than the last round had. Those between are skipped. */
  private async awaitNewRows(): Promise<DatasetVersion[]> {
    const { workspace, card } = this;
    let opened = '';
    for (;;) {
      const numbers = await Promise.all(
        card.datasets.map((name) => workspace.feed(name).dataset.latestVersion()),
      );
      const missing = card.datasets.filter((_, index) => numbers[index] === -1);
      if (missing.length > 0) {
        this.tellWait(`Waiting for the first version of ${missing.join(' and ')}.`);
      } else if (numbers.join() !== opened) {
        opened = numbers.join();
        const versions = await Promise.all(
          card.datasets.map((name) => workspace.openDecisions(name)),
        );
        const rows = sumBy(versions, (version) => version.rows);
        if (rows !== (this.triedRows ?? card.last?.rows)) return versions;
        if (this.triedRows === undefined)
          this.tellWait(`Waiting for new rows in ${card.datasets.join(' or ')}.`);
      }
      await this.pause();
    }
  }

  private async begin(versions: readonly DatasetVersion[]): Promise<Round> {
    await pinVersions(this.workspace, this.card, versions);
    const current = {
      number: (this.card.last?.number ?? 0) + 1,
      versions: versions.map(({ version }) => version),
      rows: sumBy(versions, ({ rows }) => rows),
    };
    await this.save({ current });
    return current;
  }

  private async judge(round: Round): Promise<Verdict> {
    const { out, roundRows, startsTrained } = this.request;
    const { accepted } = this.card;
    const whole = await openPinned(this.workspace, this.card, round);
    const part = roundRows < round.rows ? `about ${roundRows} of the` : 'the';
    this.workspace.report.notify(
      `Round ${round.number}, on ${part} ${round.rows} rows of ${labelOf(whole)}`,
    );
    const candidate = await this.request.trainCandidate({
      ...(await roundRowsOf(whole, roundRows)),
      folder: folderOfRound(out, round),
      accepted: accepted && folderOfRound(out, accepted),
    });
    const verdict = verdictOn(round.number, candidate, accepted !== undefined || startsTrained);
    await this.save({ current: { ...round, verdict } });
    return verdict;
  }

  private async conclude({ number, versions, rows }: Round, verdict: Verdict): Promise<void> {
    const { out } = this.request;
    const last = { number, versions, rows };
    const folder = folderOfRound(out, last);
    if (verdict.accepted) await publishRound(out, last);
    const canDrive = verdict.accepted && (await taskOfCard(folder)).view !== IMPORTED.name;
    await recordVerdict(this.workspace, out, this.card, verdict, canDrive ? folder : undefined);
    const accepted = verdict.accepted ? { ...last, verdict } : this.card.accepted;
    await this.save({ last, accepted, current: undefined });
    await removeOldRounds(out, this.card);
    await releasePins(this.workspace, this.card);
    this.triedRows = undefined;
    this.lastWait = undefined;
    this.workspace.report.notify(describeVerdict(verdict));
  }
}

/** Trains a candidate whenever the datasets have grown, until the call is cancelled. */
export async function followTraining(
  workspace: Workspace,
  request: FollowRequest,
): Promise<FollowResult> {
  const { report } = workspace;
  const { out, datasets } = request;
  const policy = ACCEPTED_PREFIX + modelNameOf(out);
  for (const name of datasets) {
    const kind = (await workspace.known(name))?.dataset.kind;
    if (kind && kind.primary.name !== decisionsTable.name)
      refuse(`${name} holds no decisions. Query it with \`greenfork sql\`.`);
  }
  const run = new FollowingRun(workspace, request, await claimRun(workspace, request));
  await recordBeginning(workspace, out, run.card);
  report.runUntilCancelled();
  report.notify(
    `Following ${datasets.join(' and ')}. The accepted model is ${out}, or ${policy} in this store. Ctrl-C stops.`,
  );
  try {
    while (!report.signal.aborted) await run.advance();
  } catch (error) {
    // Cancelling closes what the work uses, so it may have failed in any way.
    if (!report.signal.aborted) throw error;
  }
  const { last, accepted } = run.card;
  return { out, policy, rounds: last?.number ?? 0, accepted: accepted?.verdict ?? null };
}
