import { join } from 'node:path';
import { ensureFolder } from '../../base/files.ts';
import { BYTES, field, FIXED_32, FIXED_64, VARINT, varint } from '../../base/protobuf.ts';
import { appendFile } from '../../base/write.ts';
import type { Report } from './stage.ts';

// An event file is a series of TFRecords, each holding an `Event` of TensorBoard's event.proto.

const CASTAGNOLI = 0x82f63b78;

function maskedCrc(bytes: Uint8Array): Buffer {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CASTAGNOLI : 0);
  }
  crc = ~crc;
  return Buffer.from(Uint32Array.of(((crc >>> 15) | (crc << 17)) + 0xa282ead8).buffer);
}

function record(seconds: number, ...fields: Buffer[]): Buffer {
  const event = Buffer.concat([
    field(1, FIXED_64, Buffer.from(Float64Array.of(seconds).buffer)),
    ...fields,
  ]);
  const length = Buffer.from(BigUint64Array.of(BigInt(event.length)).buffer);
  return Buffer.concat([length, maskedCrc(length), event, maskedCrc(event)]);
}

/** Under the tags that `transformers` gives them: `train/reward`, and `eval/regret` for `eval_regret`. */
function summaryOf({ step, metrics, time }: Report): Buffer {
  const values = Object.entries(metrics).map(([name, value]) => {
    const tag = name.startsWith('eval_') ? name.replace('_', '/') : `train/${name}`;
    const number = Buffer.from(Float32Array.of(value).buffer);
    return field(1, BYTES, field(1, BYTES, Buffer.from(tag)), field(2, FIXED_32, number));
  });
  return record(time, field(2, VARINT, varint(step)), field(5, BYTES, ...values));
}

/** Writes each stage of a run to a folder of its own, which TensorBoard shows as a run. */
export class EventFiles {
  private readonly paths = new Map<string, string>();

  constructor(private readonly folder: string) {}

  /** Fails now if the folder cannot be made. */
  prepare(): Promise<void> {
    return ensureFolder(this.folder);
  }

  async append(reports: readonly Report[]): Promise<void> {
    for (const report of reports) await appendFile(await this.pathFor(report), summaryOf(report));
  }

  private async pathFor({ stage, runId, step, time, metrics }: Report): Promise<string> {
    const folder = join(this.folder, `${stage}-${runId.slice(0, 8)}`);
    let path = this.paths.get(folder);
    if (path !== undefined) return path;
    path = join(folder, `events.out.tfevents.${Math.floor(time)}.greenfork.${process.pid}`);
    await ensureFolder(folder);
    const version = record(time, field(3, BYTES, Buffer.from('brain.Event:2')));
    // A session's start makes readers drop what an earlier file has from this step on.
    const from = Object.hasOwn(metrics, 'loss') ? step : step + 1;
    const start = record(
      time,
      field(2, VARINT, varint(from)),
      field(7, BYTES, field(1, VARINT, varint(1))),
    );
    await appendFile(path, Buffer.concat([version, start]));
    this.paths.set(folder, path);
    return path;
  }
}
