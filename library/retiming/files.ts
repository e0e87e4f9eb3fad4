/** Where `retime` writes. */
import { refuse } from '../../src/base/errors.ts';
import { isSamePlace, startsWith } from '../../src/base/files.ts';
import { SHEET_HEADER } from '../../src/signals/timing/sheet.ts';
import { checkDestination, type Destination } from '../../src/signals/transfer/destination.ts';
import type { Scenario } from '../../src/sumo/scenario/scenario.ts';

export const PLAN_HEADER =
  '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by greenfork retime. Load it as the last of SUMO\'s additional files. -->\n';

/** The plan and its timing sheet. Both are checked, so that no search ends without a place for its result. */
export async function destinationsOf(
  { name, files }: Scenario,
  out: string,
  overwrite: boolean,
): Promise<{ plan: Destination; sheet: Destination }> {
  if (!/\.xml$/i.test(out))
    refuse(`--out names ${out}, and a plan is XML. Give a name such as plan.add.xml.`);
  for (const { path } of files)
    if (await isSamePlace(path, out))
      refuse(`${out} is one of the files of ${name}. Choose another --out.`);
  const destinationOf = async (path: string, start: string): Promise<Destination> => {
    const destination = { path, overwrite: overwrite || (await startsWith(path, start)) };
    await checkDestination(destination);
    return destination;
  };
  return {
    plan: await destinationOf(out, PLAN_HEADER),
    sheet: await destinationOf(out.replace(/(\.add)?\.xml$/i, '.csv'), SHEET_HEADER),
  };
}
