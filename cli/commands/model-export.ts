import { DTYPES, exportModel } from '../../library/models/export.ts';
import { command } from '../command.ts';

export default command({
  verb: exportModel,
  takes: { model: '<model>' },
  example: 'model export models/first --out exported --dtype bf16',
  text({ out, format, dtype }) {
    const what = {
      adapter: 'a PEFT adapter',
      merged: `a whole model in ${DTYPES[dtype]}`,
      gguf: `a GGUF model in ${DTYPES[dtype]} with a Modelfile`,
      onnx: 'an ONNX model with an example',
    }[format];
    return `Wrote ${out}, ${what}. Its README.md says how to ask it.`;
  },
});
