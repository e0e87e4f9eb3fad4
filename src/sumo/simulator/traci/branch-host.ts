import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { at } from '../../../base/collections.ts';
import { seededRandom } from '../../../base/random.ts';
import { writeFile } from '../../../base/write.ts';
import { formatXml, parseXml, type XmlElement } from '../../scenario/xml.ts';
import { unreadAfter, withoutGenerators, withoutReadingTime } from '../state-file.ts';
import * as traci from './commands.ts';
import { type Launch, Server, ServerFailure } from './server.ts';
import type { Session } from './session.ts';

/** SUMO leaks some memory with every load. */
const BRANCHES_PER_PROCESS = 100;

/** SUMO 1.15 writes to freed memory when it drops a vehicle with this option or parameter. */
const UNSAFE_TO_RESTART = 'device.rerouting.period';

const BRANCH_STATE = 'branch-state.xml';

const unreadName = (routeFile: string): string => `unread-${routeFile}`;

/** `options` with another value for one of them, or without it. */
function withOption(options: readonly string[], name: string, value?: string): string[] {
  const flag = `--${name}`;
  const others = options.filter(
    (word, index) => word !== flag && options[index - 1] !== flag && !word.startsWith(`${flag}=`),
  );
  return value === undefined ? others : [...others, flag, value];
}

function withoutOutputs(options: readonly string[]): string[] {
  const valueOf = (name: string): string | undefined =>
    options.find((_, index) => options[index - 1] === `--${name}`);
  // The stage records the lights through an additional file of its own.
  const additional = valueOf('additional-files')
    ?.split(',')
    .filter((name) => name !== 'lights.xml');
  const silent = withOption(options, 'additional-files', additional?.join(',') || undefined);
  // The option stays, so that vehicles have the devices that the state gives them.
  return withOption(
    withOption(silent, 'error-log'),
    'tripinfo-output',
    valueOf('tripinfo-output') && 'NUL',
  );
}

/**
 * The one process that plays a simulation's branches. It reads the network again for each: a state
 * file only says how far to wind each random generator on, and SUMO keeps more than that of its
 * last run. So a branch does not depend on those before it.
 */
export class BranchHost {
  private readonly options: readonly string[];
  private server: Promise<Server> | undefined;
  private branches = 0;
  private mayReuse = true;
  private isClosed = false;
  private routes: XmlElement[] | undefined;
  private latestState = '';

  constructor(
    private readonly main: Launch,
    private readonly seed: string,
    private readonly streamedRoutes: readonly string[],
  ) {
    const routes = streamedRoutes.map(unreadName).join(',') || undefined;
    this.options = withoutOutputs(
      withOption(withOption(main.options, 'route-files', routes), 'load-state'),
    );
  }

  /** A copy of `parent`, whose state is `state`. With a `future`, it draws other random numbers. */
  async load(parent: Session, state: string, future?: number): Promise<Session> {
    let { options } = this;
    if (future !== undefined) {
      const draw = seededRandom('future', this.seed, parent.meter.timeMs, future)();
      options = withOption(options, 'seed', String(Math.floor(draw * 2 ** 30)));
    }
    const text = future === undefined ? state : withoutGenerators(state);
    await writeFile(join(this.main.folder, BRANCH_STATE), withoutReadingTime(text));
    await this.writeUnread(state);
    this.mayReuse &&= ![state, ...options].some((part) => part.includes(UNSAFE_TO_RESTART));
    return this.loadInto(parent, options);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await (await this.server?.catch(() => undefined))?.stop();
  }

  /** All branches of a decision have the same state. */
  private async writeUnread(state: string): Promise<void> {
    if (state === this.latestState) return;
    const pathOf = (name: string): string => join(this.main.folder, name);
    this.routes ??= await Promise.all(
      this.streamedRoutes.map(async (name) => parseXml(await readFile(pathOf(name)))),
    );
    const unreadOf = unreadAfter(state);
    for (const [index, name] of this.streamedRoutes.entries())
      await writeFile(pathOf(unreadName(name)), formatXml(unreadOf(at(this.routes, index))));
    this.latestState = state;
  }

  private async loadInto(parent: Session, options: readonly string[]): Promise<Session> {
    const used = await this.server?.catch(() => undefined);
    if (this.mayReuse && used && !used.hasEnded && this.branches++ < BRANCHES_PER_PROCESS) {
      try {
        await used.send([traci.restart(options)]);
        return await parent.copyTo(used, BRANCH_STATE);
      } catch (error) {
        // What has befallen the process since its last branch is no fault of this one.
        if (!(error instanceof ServerFailure)) throw error;
      }
    }
    await used?.stop();
    if (this.isClosed) throw new ServerFailure('the simulation has ended', '', false);
    this.branches = 1;
    this.server = Server.start({ ...this.main, options });
    return parent.copyTo(await this.server, BRANCH_STATE);
  }
}
