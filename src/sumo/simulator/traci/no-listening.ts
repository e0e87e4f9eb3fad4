// SUMO listens for TraCI on every interface, and whoever connects first controls it with the user's
// rights. It has no option against that. So it runs under a seccomp filter that skips its calls to
// `bind`, `listen` and `accept`, and returns 0 from them. SUMO takes that 0 for the descriptor of a
// new connection, and speaks TraCI on its standard input. Unlike a network namespace, a filter needs
// no privileges, works in a container, and leaves sumo-gui its display.
import { once } from 'es-toolkit';
import { GreenforkError } from '../../../base/errors.ts';
import { findProgram, runProgram } from '../../../base/programs.ts';

/** Linux's id of the architecture, and its numbers of system calls. */
type Abi = Record<'audit' | 'prctl' | 'bind' | 'listen' | 'accept', number>;

const ABIS: Partial<Record<string, Abi>> = {
  'linux x64': { audit: 0xc000003e, prctl: 157, bind: 49, listen: 50, accept: 43 },
  'linux arm64': { audit: 0xc00000b7, prctl: 167, bind: 200, listen: 201, accept: 202 },
};

/** Offsets in the kernel's `seccomp_data`. */
const FIELD = { call: 0, architecture: 4, thirdArgument: 32 };
const VERDICT = { kill: 0x80000000, returnZero: 0x00050000, allow: 0x7fff0000 };
const IPV4_ADDRESS_BYTES = 16;

/**
 * Node.js cannot make a system call, and every Debian has a Perl that can. It gives up new
 * privileges (38), sets a seccomp (22) filter (2), and becomes the program.
 */
const LAUNCHER = `
my ($prctl, $hex, @command) = @ARGV;
my $filter = pack 'H*', $hex;
my $program = pack 'S x6 P', length($filter) / 8, $filter;
syscall($prctl + 0, 38, 1, 0, 0, 0) == 0 && syscall($prctl + 0, 22, 2, $program, 0, 0) == 0
  or die "the kernel refuses a seccomp filter: $!\\n";
exec { $command[0] } @command or die "$command[0]: $!\\n";`;

/** One instruction of classic BPF. A jump counts the instructions that it skips. */
function instruction(code: number, value: number, ifEqual = 0, otherwise = 0): Buffer {
  const bytes = Buffer.from([code, 0, ifEqual, otherwise, 0, 0, 0, 0]);
  bytes.writeUInt32LE(value, 4);
  return bytes;
}

function filterFor(abi: Abi): Buffer {
  const load = (field: number): Buffer => instruction(0x20, field);
  const give = (verdict: number): Buffer => instruction(0x06, verdict);
  const jump = (value: number, ifEqual: number, otherwise: number): Buffer =>
    instruction(0x15, value, ifEqual, otherwise);
  return Buffer.concat([
    // Under other numbers, `listen` would get through.
    load(FIELD.architecture),
    jump(abi.audit, 1, 0),
    give(VERDICT.kill),
    load(FIELD.call),
    jump(abi.listen, 4, 0),
    jump(abi.accept, 3, 0),
    jump(abi.bind, 0, 3),
    // Looking up the host of a display binds a netlink socket, whose address is shorter.
    load(FIELD.thirdArgument),
    jump(IPV4_ADDRESS_BYTES, 0, 1),
    give(VERDICT.returnZero),
    give(VERDICT.allow),
  ]);
}

function refusal(cause: string): GreenforkError {
  return new GreenforkError(
    'setup',
    `The TraCI back end and --gui would let other hosts connect to SUMO and control it, because ${cause}. The fork back end opens no port; \`greenfork doctor --fix\` sets it up. Or, behind a firewall, set GREENFORK_OPEN_PORT=1.`,
  );
}

/** The words that, put before a program, keep it from listening. It rejects if none can. */
export const noListening = once(async (): Promise<string[]> => {
  const system = `${process.platform} ${process.arch}`;
  const abi = ABIS[system];
  if (abi === undefined) throw refusal(`Greenfork cannot close its port on ${system}`);
  const perl = findProgram('perl') ?? findProgram('/usr/bin/perl');
  if (perl === undefined) throw refusal('closing its port needs perl, which is not installed');
  const words = [perl, '-e', LAUNCHER, String(abi.prctl), filterFor(abi).toString('hex')];
  const { ok, stderr } = await runProgram(perl, [...words.slice(1), '/bin/sh', '-c', ':']);
  if (!ok) throw refusal(stderr.trim().split('\n').at(-1) ?? '');
  return words;
});
