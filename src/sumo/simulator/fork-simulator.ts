import { LOOP_MEMORY_MS } from '../../../schemas/signals.ts';
import type { Stretch, StretchReadings } from '../../../schemas/teams.ts';
import { GreenforkError } from '../../base/errors.ts';
import { loopId } from '../scenario/equipment.ts';
import type { Stage } from '../scenario/stage.ts';
import { HelperProcess, type Reply } from './helper-process.ts';
import {
  type Advance,
  BranchFailure,
  type Call,
  type Fleet,
  LEADER_RANGE,
  LOOP_GAP_MS,
  type Reading,
  type Simulation,
  SimulationFailure,
  type Simulator,
  type StandingVehicle,
  type Wait,
} from './simulator.ts';
import type { Toolchain } from './toolchain.ts';
import { LOADING_TIMEOUT_FACTOR } from './watchdog.ts';

interface Connection {
  readonly helper: HelperProcess;
  /** The error for a main run that has failed. */
  explain(reply: Reply): Promise<GreenforkError>;
  readonly canReseed: boolean;
  branchesMade: number;
}

function advanceFields({ untilMs, lights, observe, readsLoops }: Advance): (string | number)[] {
  const settings = [...lights].map(([signal, state]) => `${signal}=${state}`);
  return ['advance', untilMs, readsLoops ? 1 : 0, ...settings, ...observe];
}

/** The main run (address 0) or a branch of it. */
class ForkSimulator implements Simulator {
  private hasEnded = false;

  constructor(
    private readonly connection: Connection,
    private readonly address: number,
    readonly stepMs: number,
  ) {}

  async advance(request: Advance): Promise<Reading> {
    return (await this.ask(advanceFields(request))) as Reading;
  }

  async advanceThrough(requests: readonly Advance[]): Promise<Reading[]> {
    this.connection.helper.send(this.address, ...requests.map(advanceFields));
    const readings: Reading[] = [];
    while (readings.length < requests.length) readings.push((await this.nextReply()) as Reading);
    return readings;
  }

  async readStretches(stretches: readonly Stretch[]): Promise<StretchReadings> {
    const fields = stretches.flatMap(({ lane, start }) => [lane, start]);
    return (await this.ask(['stretches', ...fields])) as StretchReadings;
  }

  async readFleet(): Promise<Fleet> {
    return (await this.ask(['fleet'])) as Fleet;
  }

  async branch<T>(explore: (copy: Simulator) => Promise<T>): Promise<T> {
    const copy = new ForkSimulator(this.connection, ++this.connection.branchesMade, this.stepMs);
    this.connection.helper.send(this.address, ['fork', copy.address]);
    this.connection.helper.isBranched = true;
    try {
      return await explore(copy);
    } finally {
      await copy.leave();
    }
  }

  async reseed(future: number): Promise<void> {
    if (!this.connection.canReseed) {
      const message =
        "This build of SUMO keeps its random generators to itself, so it has no other futures to draw. Leave out --replicates, or unset SUMO_HOME to use SUMO's own wheel.";
      throw new GreenforkError('setup', message);
    }
    await this.ask(['reseed', future]);
  }

  async saveState(path: string): Promise<void> {
    await this.ask(['save', path]);
  }

  ask(fields: readonly (string | number)[]): Promise<Reply> {
    this.connection.helper.send(this.address, fields);
    return this.nextReply();
  }

  private async nextReply(): Promise<Reply> {
    const reply = await this.connection.helper.receive();
    const fault = reply.error ?? reply.ended ?? reply.gone;
    if (fault === undefined) return reply;
    this.hasEnded = reply.error === undefined;
    if (this.address === 0 || reply.gone !== undefined) throw await this.connection.explain(reply);
    throw new BranchFailure(fault);
  }

  private async leave(): Promise<void> {
    const { helper } = this.connection;
    if (!this.hasEnded) helper.send(this.address, ['leave']);
    while (!this.hasEnded) {
      const reply = await helper.receive();
      this.hasEnded = (reply.ended ?? reply.gone) !== undefined;
    }
  }
}

/** Starts SUMO inside the forking helper. The simulation owns the stage from here on. */
export async function startSimulation(toolchain: Toolchain, stage: Stage): Promise<Simulation> {
  const helper = new HelperProcess(toolchain, stage);
  const explain = async ({ error, gone }: Reply): Promise<GreenforkError> => {
    const printed = await helper.stop();
    if (error === undefined && !/^Error:/m.test(printed)) {
      return new SimulationFailure(String(gone), printed);
    }
    // libsumo prints most errors itself, and then throws without a text of its own.
    const thrown = error === undefined || error === 'Process Error' ? '' : `Error: ${error}`;
    return stage.refusal(`${printed}${thrown}`);
  };
  const dispose = async (): Promise<void> => {
    await helper.stop();
    stage.remove();
  };
  const hello = await helper.receive(LOADING_TIMEOUT_FACTOR);
  if ((hello.error ?? hello.gone) !== undefined) {
    const error = await explain(hello);
    await dispose();
    throw error;
  }
  const { signals, firstReading, stepMs, canReseed } = hello as Reply & Simulation & Connection;
  const main = new ForkSimulator({ helper, explain, canReseed, branchesMade: 0 }, 0, stepMs);
  const { kerbs, loops } = stage.equipment;
  await main.ask([
    'kerbs',
    ...kerbs.flatMap((kerb) => [kerb.signal, kerb.link, kerb.walkingArea, kerb.crossing]),
  ]);
  await main.ask([
    'loops',
    LOOP_MEMORY_MS,
    LOOP_GAP_MS,
    ...loops.flatMap(({ signal }, place) => [signal, loopId(place)]),
  ]);
  return {
    signals,
    firstReading,
    stepMs,
    advance: (request) => main.advance(request),
    advanceThrough: (requests) => main.advanceThrough(requests),
    readStretches: (stretches) => main.readStretches(stretches),
    readFleet: () => main.readFleet(),
    branch: (explore) => main.branch(explore),
    reseed: (future) => main.reseed(future),
    saveState: (path) => main.saveState(path),
    async readStanding(seconds) {
      const reply = await main.ask(['standing', seconds, LEADER_RANGE]);
      return (reply as { standing: StandingVehicle[] }).standing;
    },
    readCalls: async () => ((await main.ask(['calls'])) as { calls: Call[] }).calls,
    finish: async () => ((await main.ask(['close'])) as { waits: Wait[] }).waits,
    dispose,
  };
}
