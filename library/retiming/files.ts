/** Where `retime` writes. */
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { refuse } from '../../src/base/errors.ts';
import { isSamePlace, namesIn, startsWith } from '../../src/base/files.ts';
import { SHEET_HEADER } from '../../src/signals/timing/sheet.ts';
import { checkDestination, type Destination } from '../../src/signals/transfer/destination.ts';
import type { Scenario } from '../../src/sumo/scenario/scenario.ts';

export const PLAN_HEADER =
  '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by greenfork retime. Load it as the last of SUMO\'s additional files. -->\n';

const PLAN_ENDING = /(\.add)?\.xml$/i;

const sheetOf = (plan: string): string => plan.replace(PLAN_ENDING, '.csv');

/** The names plan.xml and plan.add.xml give the same name for a sheet. */
async function checkSheetIsOwn(out: string): Promise<void> {
  if (!existsSync(sheetOf(out))) return;
  const outName = basename(out);
  for (const name of await namesIn(dirname(out))) {
    const other = join(dirname(out), name);
    if (
      name !== outName &&
      sheetOf(name) === sheetOf(outName) &&
      (await startsWith(other, PLAN_HEADER))
    )
      refuse(
        `${sheetOf(out)} is the timing sheet of ${other}. Choose another --out, or pass --overwrite.`,
      );
  }
}

/** The plan and its timing sheet. Both are checked, so that no search ends without a place for its result. */
export async function destinationsOf(
  { name, files }: Scenario,
  out: string,
  overwrite: boolean,
): Promise<{ plan: Destination; sheet: Destination }> {
  if (!PLAN_ENDING.test(out))
    refuse(`--out names ${out}, and a plan is XML. Give a name such as plan.add.xml.`);
  for (const { path } of files)
    if (await isSamePlace(path, out))
      refuse(`${out} is one of the files of ${name}. Choose another --out.`);
  if (!overwrite) await checkSheetIsOwn(out);
  const destinationOf = async (path: string, start: string): Promise<Destination> => {
    const destination = { path, overwrite: overwrite || (await startsWith(path, start)) };
    await checkDestination(destination);
    return destination;
  };
  return {
    plan: await destinationOf(out, PLAN_HEADER),
    sheet: await destinationOf(sheetOf(out), SHEET_HEADER),
  };
}
