import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/paths.ts';
import { decisionsOf, OLD_RELEASE, pretrainedWith } from '../../testing/decisions.ts';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { runPython } from '../../testing/python.ts';
import { openModel } from '../index.ts';
import { exportModel } from './export.ts';

test("onnx's checker passes each export, and onnxruntime gives the network's scores", async () => {
  const models = [
    ['cycle', packagePath('pretrained', 'cycle')],
    ['free', packagePath('pretrained', 'free')],
    ['cycle', pretrainedWith('cycle', 'detectors')],
    ['cycle', join(OLD_RELEASE, 'mlp')],
  ] as const;
  const paths = [];
  const expected = [];
  for (const [rules, folder] of models) {
    const out = temporaryFolder();
    await exportModel({ model: folder, format: 'onnx', out });
    const model = await openModel(folder, { features: true });
    const example = JSON.parse(readFileSync(join(out, 'example.json'), 'utf8'));
    const answers = [example];
    expect((await model.decide(example.situation)).features).toEqual(example.features);
    for (const { situation } of await decisionsOf(folder, rules))
      answers.push(await model.decide(situation));
    const rows = join(temporaryFolder(), 'rows.json');
    writeFileSync(rows, JSON.stringify(answers.flatMap(({ features }) => features)));
    paths.push(join(out, 'model.onnx'), rows);
    const described = [
      ...readFileSync(join(out, 'README.md'), 'utf8').matchAll(/^\| \d+ \| `(.*?)`/gm),
    ];
    expect(described).toHaveLength(example.features[0].length);
    expected.push({
      scores: answers
        .flatMap(({ networkScores }) => Object.values<number>(networkScores))
        .map((score) => expect.closeTo(score, 4)),
      metadata: {
        rules,
        view: model.view,
        feature_names: described.map(([, name]) => name).join(','),
      },
    });
  }
  expect(await runPython('score_onnx.py', paths)).toMatchObject(expected);
});

test('an export is replaced only on request, and is no model', async () => {
  const request = { model: 'pretrained', format: 'onnx', out: temporaryFolder() } as const;
  await exportModel(request);
  await expect(exportModel(request)).rejects.toThrow(/--overwrite/);
  await exportModel({ ...request, rules: 'free', overwrite: true });
  expect(readdirSync(request.out).sort()).toEqual(['README.md', 'example.json', 'model.onnx']);
  expect(readFileSync(join(request.out, 'README.md'), 'utf8')).toContain('under `free` rules');
  await expect(openModel(request.out)).rejects.toThrow(/holds an ONNX file/);
  await expect(exportModel({ ...request, dtype: 'f16' })).rejects.toThrow(/Leave out --dtype/);
  await expect(exportModel({ ...request, model: join(OLD_RELEASE, 'tiny') })).rejects.toThrow(
    /is a language model/,
  );
});
