import type { Scenario } from '../scenario/scenario.ts';
import { parseScenarioFile, type ScenarioFile } from '../scenario/scenario-file.ts';
import { DEFAULT_RELEASE, isOlder } from './installation.ts';

/** A network's format is named after the release of SUMO that introduced it. */
function formatOf(network: ScenarioFile): string | undefined {
  try {
    return /^\d+\.\d+$/.exec(parseScenarioFile(network, () => false).attributes.version ?? '')?.[0];
  } catch {
    // SUMO has its own description of a file that cannot be read.
    return undefined;
  }
}

/** What to do about a scenario that SUMO has refused, if its network is from a later release. */
export function newerNetworkHint(sumoVersion: string, { files }: Scenario): string | undefined {
  const network = files.find(({ option }) => option === 'net-file');
  const format = network && formatOf(network);
  if (!format || !isOlder(sumoVersion, format)) return undefined;
  const cure = isOlder(DEFAULT_RELEASE, format)
    ? `Set SUMO_HOME to SUMO ${format} or later.`
    : `Use SUMO ${DEFAULT_RELEASE}: unset SUMO_HOME, and run \`greenfork doctor --fix\`.`;
  return `${network.path} was written by SUMO ${format} or later, and is too new for SUMO ${sumoVersion}. ${cure}`;
}
