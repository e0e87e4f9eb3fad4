import * as z from 'zod';
import { RULE_NAMES } from '../../schemas/signals.ts';
import { refuse } from '../../src/base/errors.ts';
import { exportModel as writeExport, type Form } from '../../src/signals/transfer/model-export.ts';
import { choice, outputPath, toggle } from '../options/kinds.ts';
import { verb } from '../verb.ts';
import { readNamedModel } from './named-model.ts';

export const DTYPES = { f16: 'F16', bf16: 'BF16', f32: 'F32', q8_0: 'Q8_0' } as const;

export interface ModelExportResult {
  readonly out: string;
  readonly format: Form['format'];
  readonly dtype: keyof typeof DTYPES;
}

function formOf(format: Form['format'], dtype: keyof typeof DTYPES): Form {
  if (format === 'onnx') return { format };
  if (format === 'gguf') return { format, dtype: DTYPES[dtype] };
  if (dtype === 'q8_0') refuse('--dtype q8_0 is for llama.cpp and Ollama. Add --format gguf.');
  return { format, dtype: DTYPES[dtype] };
}

/** Writes a language model as a Hugging Face folder, a PEFT adapter or GGUF, or a compact network as ONNX. */
export const exportModel = verb(
  'exportModel',
  {
    model: z.string(),
    out: outputPath('<dir>').describe('the folder to write'),
    format: choice('merged', 'adapter', 'gguf', 'onnx')
      .default('merged')
      .describe(
        'a whole language model, its LoRA weights alone, or the whole for llama.cpp and Ollama; onnx is for an mlp',
      ),
    dtype: choice('f16', 'bf16', 'f32', 'q8_0')
      .optional()
      .describe("the merged weights' precision; q8_0 is for gguf (default: f16)"),
    rules: choice(...RULE_NAMES)
      .optional()
      .describe('which pretrained network to write (default: cycle)'),
    overwrite: toggle().describe('replace an earlier export'),
  },
  async (
    { model, out, format, rules, overwrite, store, dtype: given },
    report,
  ): Promise<ModelExportResult> => {
    if (format === 'adapter' && given !== undefined)
      refuse('--dtype is for a merged model. Leave it out, or --format adapter.');
    if (format === 'onnx' && (given ?? 'f32') !== 'f32')
      refuse('An ONNX export keeps its weights in f32. Leave out --dtype.');
    const dtype = format === 'adapter' || format === 'onnx' ? 'f32' : (given ?? 'f16');
    await writeExport(
      await readNamedModel(model, { rules, store }),
      { out, overwrite, ...formOf(format, dtype) },
      {
        watch: (download) => download(report.stage('download')),
        track: (work) => work(report.stage('export')),
      },
    );
    return { out, format, dtype };
  },
);
