import { gzipSync } from 'node:zlib';
import { snappyCompress } from 'hysnappy';
import { compressFrameSync } from 'lz4-napi';
import { expect, test } from 'vitest';
import { decodeBatch, splitBatches } from './record-batches.ts';

const CODEC_NUMBERS = { gzip: 1, snappy: 2, lz4: 3, zstd: 4, future: 5 };

/** One record, with the key `k` and the value `v`. */
const RECORD = Buffer.from([16, 0, 0, 0, 2, 107, 2, 118, 0]);

async function decode(codec: keyof typeof CODEC_NUMBERS, body: Uint8Array) {
  const bytes = Buffer.concat([Buffer.alloc(61), body]);
  bytes.writeUInt32BE(bytes.length - 12, 8);
  bytes.writeInt16BE(CODEC_NUMBERS[codec], 21);
  bytes.writeInt32BE(1, 57);
  const { batches } = splitBatches({ partition: 0, errorCode: 0, aborted: [], bytes });
  return decodeBatch('t', batches[0]!);
}

const hex = (text: string) => Buffer.from(text, 'hex');
const ZSTD_HEADER = '28b52ffd0058';

const WHOLE = {
  gzip: gzipSync(RECORD),
  snappy: Buffer.from(snappyCompress(RECORD)),
  lz4: compressFrameSync(RECORD, { contentChecksum: true, blockChecksums: true }),
  zstd: Buffer.concat([hex(`${ZSTD_HEADER}490000`), RECORD]),
};

test.for(['gzip', 'snappy', 'lz4', 'zstd'] as const)(
  '%s is refused wherever it is cut',
  async (codec) => {
    const body = WHOLE[codec];
    for (let length = 0; length < body.length; length++) {
      await expect(decode(codec, body.subarray(0, length))).rejects.toThrow(
        /offset 0 in partition 0 of t cannot be decoded/,
      );
    }
    expect(await decode(codec, body)).toMatchObject([{ key: 'k', value: Buffer.from('v') }]);
  },
);

test.for([
  ['gzip', Buffer.concat([WHOLE.gzip.subarray(0, -4), hex('00000020')])],
  ['snappy', hex('808080800200')],
  ['lz4', hex(`04224d18607073${`00400000${'00'.repeat(2 ** 14)}`.repeat(70)}00000000`)],
  // Each block repeats one byte 128 Ki times.
  ['zstd', hex(`${ZSTD_HEADER}${'02001000'.repeat(3000)}03001000`)],
] as const)('%s that would fill the memory is not inflated', async ([codec, body]) => {
  await expect(decode(codec, body)).rejects.toThrow(`${codec} would inflate to over 256 MiB`);
});

test('an unknown codec is named', async () => {
  await expect(decode('future', RECORD)).rejects.toThrow(/knows no codec 5/);
});
