import { writeFile } from '../../src/base/write.ts';
import { Reader } from '../../src/dashboard/reader.ts';
import { isReport, reportOn } from '../../src/dashboard/report.ts';
import { publish } from '../../src/signals/transfer/destination.ts';
import { outputPath, text, toggle } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import { dataSourceOf } from './data-source.ts';
import { sharedStoreFlagsOf } from './store-flags.ts';

export interface ReportResult {
  readonly dataset: string;
  readonly version: number;
  readonly out: string;
  readonly bytes: number;
}

/** Writes the dashboard's views of a version as one HTML file. */
export const writeReport = storeVerb(
  'writeReport',
  {
    dataset: text('<name[@ref]>').describe('the dataset, at a version or tag'),
    out: outputPath('<file>').describe('the HTML file to write'),
    overwrite: toggle().describe('replace that file, even if it is not an earlier report'),
  },
  async ({ dataset, out, overwrite }, workspace): Promise<ReportResult> => {
    const opened = await workspace.open(dataset);
    const reader = new Reader(dataSourceOf(workspace, sharedStoreFlagsOf(workspace.options)));
    const destination = { path: out, overwrite: overwrite || (await isReport(out)) };
    let bytes = 0;
    await publish(destination, async (draft) => {
      const html = await reportOn(reader, opened, workspace.report.stage('report'));
      await writeFile(draft, html);
      bytes = Buffer.byteLength(html);
    });
    return { dataset: opened.name, version: opened.version, out, bytes };
  },
);
