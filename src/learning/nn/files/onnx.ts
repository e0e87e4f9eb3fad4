/** Writes a scorer as an ONNX model. The fields' numbers are those of onnx.proto. */
import { BYTES, field, VARINT, varint } from '../../../base/protobuf.ts';
import { at } from '../../../base/collections.ts';
import { layersOf, type Scorer } from '../scorer.ts';

/** Those of ONNX 1.8, from 2020, so that the older runtimes of embedded devices read it too. */
const IR_VERSION = 7;
export const OPSET = 13;

/** `TensorProto.DataType` */
const FLOAT = 1;
const INT64 = 7;

export const ONNX_INPUT = 'features';
export const ONNX_OUTPUT = 'scores';

const whole = (number: number, value: number): Buffer => field(number, VARINT, varint(value));
const text = (number: number, value: string): Buffer => field(number, BYTES, Buffer.from(value));
const message = (number: number, ...fields: Buffer[]): Buffer => field(number, BYTES, ...fields);

/** `GraphProto.node` */
function node(operator: string, inputs: readonly string[], output: string): Buffer {
  const names = inputs.map((input) => text(1, input));
  return message(1, ...names, text(2, output), text(3, output), text(4, operator));
}

/** `GraphProto.initializer`. Its raw data is little-endian, as every machine is that Greenfork runs on. */
function constant(
  name: string,
  shape: readonly number[],
  values: Float32Array | BigInt64Array,
): Buffer {
  return message(
    5,
    ...shape.map((size) => whole(1, size)),
    whole(2, values instanceof Float32Array ? FLOAT : INT64),
    text(8, name),
    field(9, BYTES, Buffer.from(values.buffer, values.byteOffset, values.byteLength)),
  );
}

/** The fields of a `ValueInfoProto` for floats. A size that is a name is open. */
function floats(name: string, shape: readonly (number | string)[]): Buffer[] {
  const sizes = shape.map((size) =>
    message(1, typeof size === 'number' ? whole(1, size) : text(2, size)),
  );
  return [text(1, name), message(2, message(1, whole(1, FLOAT), message(2, ...sizes)))];
}

/** The graph takes [item, feature] and gives [item]. `items` names that dimension. */
export function encodeOnnx(
  { config, arrays }: Scorer,
  items: string,
  metadata: Readonly<Record<string, string>>,
): Buffer {
  const layers = layersOf(config);
  const nodes = layers.flatMap(({ weight, bias }, layer) => {
    const input = layer === 0 ? ONNX_INPUT : `layers.${layer - 1}.relu`;
    const sum = `layers.${layer}.sum`;
    const isLast = layer === layers.length - 1;
    return [
      node('Gemm', [input, weight, bias], sum),
      isLast
        ? node('Reshape', [sum, 'flat'], ONNX_OUTPUT)
        : node('Relu', [sum], `layers.${layer}.relu`),
    ];
  });
  const names = layers.flatMap(({ weight, bias }) => [weight, bias]);
  const weights = Object.entries(arrays).filter(([name]) => names.includes(name));
  const graph = [
    ...nodes,
    text(2, 'scorer'),
    ...weights.map(([name, { shape, values }]) => constant(name, shape, values)),
    constant('flat', [1], BigInt64Array.of(-1n)),
    message(11, ...floats(ONNX_INPUT, [items, at(config.widths, 0)])),
    message(12, ...floats(ONNX_OUTPUT, [items])),
  ];
  return Buffer.concat([
    whole(1, IR_VERSION),
    text(2, 'greenfork'),
    message(7, ...graph),
    message(8, text(1, ''), whole(2, OPSET)),
    ...Object.entries(metadata).map(([key, value]) => message(14, text(1, key), text(2, value))),
  ]);
}
