import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { packagePath } from '../../base/paths.ts';
import { onnxReference } from './onnx-manual.ts';

test("the manual's page on ONNX is that of today's features", async () => {
  const filepath = packagePath('docs', 'reference', 'onnx.md');
  const page = await format(onnxReference(), { ...(await resolveConfig(filepath)), filepath });
  await expect(page).toMatchFileSnapshot(filepath);
});
