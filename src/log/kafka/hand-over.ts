// A job that waits behind a long one is published again where an idle worker will find it. The copy
// is stored before the original is marked, so a crash between the two runs it twice, and never loses it.
import { at } from '../../base/collections.ts';
import { readJson } from '../../base/text.ts';
import type { LogRecord } from '../event-log.ts';
import type { Assignment, GroupMember } from './member.ts';
import { type Backlog, type History, history, type WorkQueue } from './work-queue.ts';

/** One partition of each member that has nothing to do. */
function idlePartitions(
  assignments: readonly Assignment[],
  backlogs: readonly Pick<Backlog, 'partition'>[],
): number[] {
  const busy = new Set(backlogs.map(({ partition }) => partition));
  return assignments
    .filter(
      (assignment) => assignment.length > 0 && !assignment.some((partition) => busy.has(partition)),
    )
    .map((assignment) => at(assignment, 0));
}

/** How the first job of a backlog has fared, here or before it was handed over. */
export function historyOf(job: LogRecord, backlog: Backlog): History {
  if (backlog.history.tries > 0) return backlog.history;
  return readJson(job.key, history) ?? backlog.history;
}

/** Gives away the waiting jobs of a member while it runs another. */
export class HandOver {
  constructor(
    private readonly queue: WorkQueue,
    private readonly member: GroupMember,
    private readonly running: LogRecord,
    private readonly tries: number,
    /** Where the running job's partition goes on: the jobs between the two have been given away. */
    public resume: number,
  ) {}

  /** One job to each idle member, for as long as some wait. */
  async toIdleMembers(): Promise<void> {
    const { queue, running } = this;
    if (!this.firstWaiting(await queue.backlogs(), await this.member.assignment())) return;
    const assignments = await queue.assignments();
    for (;;) {
      const backlogs = await queue.backlogs();
      const waiting = this.firstWaiting(backlogs, await this.member.assignment());
      const idle = idlePartitions(assignments, backlogs);
      if (waiting === undefined || idle.length === 0) return;
      // Members that give at the same moment then seldom choose the same one.
      const target = at(idle, running.partition % idle.length);
      if (!(await this.move(waiting, target))) return;
    }
  }

  /** Of the member's backlogs, without the running job. Nothing if its partition has been lost. */
  private firstWaiting(backlogs: readonly Backlog[], assignment: Assignment): Backlog | undefined {
    const { partition, offset } = this.running;
    const active = backlogs.find((backlog) => backlog.partition === partition);
    if (active?.next !== offset || !assignment.includes(partition)) return undefined;
    const behind = { ...active, next: this.resume, resume: this.resume + 1, history: { tries: 0 } };
    return backlogs
      .map((backlog) => (backlog === active ? behind : backlog))
      .filter((backlog) => assignment.includes(backlog.partition) && backlog.next < backlog.end)
      .sort((a, b) => a.next - b.next)[0];
  }

  private async move(backlog: Backlog, target: number): Promise<boolean> {
    const { queue, member, running, tries } = this;
    const found = await queue.first(backlog);
    if (found === undefined) return false;
    const { job, after } = found;
    if (job) {
      const earlier = historyOf(job, backlog);
      // Nothing else reads the key, so it can carry the tries along.
      const key = earlier.tries > 0 ? JSON.stringify(earlier) : job.key;
      await queue.publishTo(target, { key, value: job.value });
    }
    if (backlog.partition !== running.partition)
      return queue.finish(member, backlog.partition, after);
    this.resume = after;
    return queue.note(member, running, { tries }, after);
  }
}
