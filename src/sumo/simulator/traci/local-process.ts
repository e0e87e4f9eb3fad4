/** What Linux tells of a SUMO on this machine, and TraCI does not: its folder, its clients and its files. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Socket } from 'node:net';
import { attempt } from 'es-toolkit';

/** The code of a connection's state in `/proc/net/tcp`. */
const ESTABLISHED = '01';

/** Processes end and close files at any time, and those of other users cannot be looked into. */
function orNothing<Value>(read: () => Value): Value | undefined {
  return attempt(read)[1] ?? undefined;
}

/** The listener's end of each connection to a port, named as in a link of `/proc/PID/fd`. */
function connectionsTo(port: number): { name: string; clientPort: number }[] {
  const portIn = (address = ''): number => parseInt(address.slice(-4), 16);
  const table = orNothing(() => readFileSync('/proc/net/tcp', 'utf8')) ?? '';
  return table.split('\n').flatMap((line) => {
    const [, local, remote, state, , , , , , inode = ''] = line.trim().split(/\s+/);
    const isWanted = state === ESTABLISHED && portIn(local) === port;
    return isWanted ? [{ name: `socket:[${inode}]`, clientPort: portIn(remote) }] : [];
  });
}

/** By the path of its link, what each of a process's descriptors stands for. */
function descriptorsOf(pid: string): Map<string, string> {
  const numbers = orNothing(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  const links = numbers.map((number) => `/proc/${pid}/fd/${number}`);
  return new Map(links.map((link) => [link, orNothing(() => readlinkSync(link)) ?? '']));
}

export class LocalProcess {
  private constructor(
    private readonly pid: string,
    /** The descriptors of its connections to other clients. */
    private readonly others: readonly (readonly [link: string, name: string])[],
  ) {}

  /** The SUMO at the other end of a socket, once it has all its clients. Undefined if it cannot be seen. */
  static behind({ localPort, remotePort = 0 }: Socket): LocalProcess | undefined {
    const connections = connectionsTo(remotePort);
    const ownSocket = connections.find(({ clientPort }) => clientPort === localPort)?.name;
    if (ownSocket === undefined) return undefined;
    const isSumo = (pid: string): boolean =>
      /^\d+$/.test(pid) &&
      /sumo/i.test(orNothing(() => readFileSync(`/proc/${pid}/comm`, 'utf8')) ?? '');
    const pid = readdirSync('/proc')
      .filter(isSumo)
      .find((each) => [...descriptorsOf(each).values()].includes(ownSocket));
    if (pid === undefined) return undefined;
    const others = [...descriptorsOf(pid)].filter(
      ([, name]) =>
        name !== ownSocket && connections.some((connection) => connection.name === name),
    );
    return new LocalProcess(pid, others);
  }

  /** The folder that it was started in, from which its options name their files. */
  get folder(): string | undefined {
    return orNothing(() => readlinkSync(`/proc/${this.pid}/cwd`));
  }

  get hasOtherClients(): boolean {
    return this.others.some(([link, name]) => orNothing(() => readlinkSync(link)) === name);
  }

  /** The paths of the files that it has open. */
  get openFiles(): string[] {
    return [...descriptorsOf(this.pid).values()];
  }
}
