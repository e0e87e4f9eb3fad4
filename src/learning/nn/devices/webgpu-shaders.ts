import { MASKED } from '../layout.ts';

export const WORKGROUP_SIZE = 64;

/**
 * A fused kernel in WGSL. Its buffers hold f32 but for those in `indices`, and its uniforms are
 * fields of `u`. The body runs for each `i` below `u.items`: in one thread, or with `byRow` in all
 * the lanes of a workgroup, where `each (j < n)` shares a loop among them.
 */
export interface Shader {
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly indices?: readonly string[];
  readonly integers?: readonly string[];
  readonly floats?: readonly string[];
  readonly byRow?: true;
  /** What the body calls. */
  readonly functions?: string;
  readonly body: string;
}

const LAYOUT = ['heads', 'count', 'length', 'sharedTokens', 'promptLength', 'group'];

/** Of a token and a key in the row `batch`, as `attentionMask` has it. */
const SCORE = `select(${MASKED}.0, u.scale * scores[start + j], j < u.sharedTokens
  || (j >= u.sharedTokens + u32(padding[batch]) && j <= query
      && (j < u.promptLength || (query - j) % u.group == 0u)))`;

export const SHADERS = {
  rmsNorm: {
    inputs: ['x', 'gain'],
    outputs: ['y', 'factors'],
    integers: ['n'],
    floats: ['epsilon'],
    byRow: true,
    body: `let start = i * u.n;
      var squares = 0.0;
      each (j < u.n) { squares += x[start + j] * x[start + j]; }
      let factor = inverseSqrt(total(lane, squares) / f32(u.n) + u.epsilon);
      each (j < u.n) { y[start + j] = x[start + j] * factor * gain[j]; }
      if (lane == 0u) { factors[i] = factor; }`,
  },
  rmsNormInputGrad: {
    inputs: ['dy', 'x', 'gain', 'factors'],
    outputs: ['dx'],
    integers: ['n'],
    byRow: true,
    body: `let start = i * u.n;
      let factor = factors[i];
      var along = 0.0;
      each (j < u.n) { along += dy[start + j] * gain[j] * x[start + j]; }
      let pull = total(lane, along) * factor * factor / f32(u.n);
      each (j < u.n) { dx[start + j] = factor * (dy[start + j] * gain[j] - x[start + j] * pull); }`,
  },
  rmsNormGainGrad: {
    inputs: ['dy', 'x', 'factors'],
    outputs: ['dgain'],
    integers: ['rows'],
    byRow: true,
    body: `var own = 0.0;
      each (j < u.rows) { own += dy[j * u.items + i] * x[j * u.items + i] * factors[j]; }
      let all = total(lane, own);
      if (lane == 0u) { dgain[i] = all; }`,
  },
  // Between [batch, token, head, size] and [batch, head, token, size], turning by the position times `turn`.
  heads: {
    inputs: ['x', 'padding', 'angles'],
    outputs: ['y'],
    indices: ['padding'],
    integers: [...LAYOUT, 'size', 'splits'],
    floats: ['turn'],
    body: `let element = i % u.size;
      let token = i / u.size % u.count;
      let head = i / (u.size * u.count) % u.heads;
      let batch = i / (u.size * u.count * u.heads);
      let merged = ((batch * u.count + token) * u.heads + head) * u.size + element;
      let source = select(i, merged, u.splits == 1u);
      var value = x[source];
      if (u.turn != 0.0) {
        var place = u.length - u.count + token;
        if (place > u.promptLength) { place = u.promptLength + (place - u.promptLength) / u.group; }
        let pairs = u.size / 2u;
        let angle = u32(max(0, i32(place) - padding[batch])) * u.size + 2u * (element % pairs);
        let isFirst = element < pairs;
        let partner = x[select(source - pairs, source + pairs, isFirst)];
        value = value * angles[angle] + select(partner, -partner, isFirst) * u.turn * angles[angle + 1u];
      }
      y[select(merged, i, u.splits == 1u)] = value;`,
  },
  maskedSoftmax: {
    inputs: ['scores', 'padding'],
    outputs: ['probs'],
    indices: ['padding'],
    integers: LAYOUT,
    floats: ['scale'],
    byRow: true,
    body: `let start = i * u.length;
      let query = u.length - u.count + i % u.count;
      let batch = i / (u.count * u.heads);
      var high = ${MASKED}.0;
      each (j < u.length) { high = max(high, ${SCORE}); }
      let top = largest(lane, high);
      var own = 0.0;
      each (j < u.length) { probs[start + j] = exp(${SCORE} - top); own += probs[start + j]; }
      let all = total(lane, own);
      each (j < u.length) { probs[start + j] /= all; }`,
  },
  softmaxGrad: {
    inputs: ['dy', 'probs'],
    outputs: ['dx'],
    integers: ['n'],
    floats: ['scale'],
    byRow: true,
    body: `let start = i * u.n;
      var own = 0.0;
      each (j < u.n) { own += dy[start + j] * probs[start + j]; }
      let expected = total(lane, own);
      each (j < u.n) { dx[start + j] = u.scale * probs[start + j] * (dy[start + j] - expected); }`,
  },
  swiglu: {
    inputs: ['gate', 'up'],
    outputs: ['y'],
    body: `y[i] = gate[i] * sigmoid(gate[i]) * up[i];`,
  },
  swigluGrad: {
    inputs: ['dy', 'gate', 'up'],
    outputs: ['dgate', 'dup'],
    body: `let open = sigmoid(gate[i]);
      dgate[i] = dy[i] * up[i] * open * (1.0 + gate[i] * (1.0 - open));
      dup[i] = dy[i] * gate[i] * open;`,
  },
  logSoftmax: {
    inputs: ['x'],
    outputs: ['y'],
    integers: ['n'],
    byRow: true,
    body: `let start = i * u.n;
      var high = x[start];
      each (j < u.n) { high = max(high, x[start + j]); }
      let top = largest(lane, high);
      var own = 0.0;
      each (j < u.n) { own += exp(x[start + j] - top); }
      let shift = log(total(lane, own));
      each (j < u.n) { y[start + j] = x[start + j] - top - shift; }`,
  },
  logSoftmaxGrad: {
    inputs: ['dy', 'y'],
    outputs: ['dx'],
    integers: ['n'],
    byRow: true,
    body: `let start = i * u.n;
      var own = 0.0;
      each (j < u.n) { own += dy[start + j]; }
      let all = total(lane, own);
      each (j < u.n) { dx[start + j] = dy[start + j] - exp(y[start + j]) * all; }`,
  },
  divergence: {
    inputs: ['reference', 'policy'],
    outputs: ['y'],
    integers: ['n'],
    byRow: true,
    body: `let start = i * u.n;
      var own = 0.0;
      each (j < u.n) { own += exp(reference[start + j]) * (reference[start + j] - policy[start + j]); }
      let all = total(lane, own);
      if (lane == 0u) { y[i] = all; }`,
  },
  divergenceGrad: {
    inputs: ['dy', 'reference'],
    outputs: ['dx'],
    integers: ['n'],
    body: `dx[i] = -dy[i / u.n] * exp(reference[i]);`,
  },
  // A thread adds up a column in order. The stock kernel's atomic additions land in any order.
  addToSegments: {
    inputs: ['x', 'segments'],
    outputs: ['sums'],
    indices: ['segments'],
    integers: ['rows'],
    body: `for (var row = 0u; row < u.rows; row++) {
        sums[u32(segments[row]) * u.items + i] += x[row * u.items + i];
      }`,
  },
  add: {
    inputs: ['a', 'b'],
    outputs: ['y'],
    body: `y[i] = a[i] + b[i];`,
  },
  squaresByPart: {
    inputs: ['x'],
    outputs: ['sums'],
    integers: ['n', 'size'],
    byRow: true,
    body: `let start = i * u.n;
      let count = min(u.n, u.size - start);
      var own = 0.0;
      each (j < count) { own += x[start + j] * x[start + j]; }
      let all = total(lane, own);
      if (lane == 0u) { sums[i] = all; }`,
  },
  adam: {
    inputs: ['weights', 'means', 'squares', 'gradient', 'anchor'],
    outputs: ['newWeights', 'newMeans', 'newSquares'],
    floats: [
      'clip',
      'stepSize',
      'correction',
      'decay',
      'anchoring',
      'oneMinusBeta1',
      'oneMinusBeta2',
      'epsilon',
    ],
    body: `let clipped = gradient[i] * u.clip;
      let mean = (1.0 - u.oneMinusBeta1) * means[i] + u.oneMinusBeta1 * clipped;
      let square = (1.0 - u.oneMinusBeta2) * squares[i] + u.oneMinusBeta2 * clipped * clipped;
      let kept = weights[i] - u.decay * (weights[i] - u.anchoring * anchor[i]);
      newWeights[i] = kept - u.stepSize * mean / (sqrt(square / u.correction) + u.epsilon);
      newMeans[i] = mean;
      newSquares[i] = square;`,
  },
} satisfies Record<string, Shader>;

function reduction(name: string, combine: string): string {
  return `fn ${name}(lane: u32, own: f32) -> f32 {
    workgroupBarrier();
    lanes[lane] = own;
    for (var reach = ${WORKGROUP_SIZE / 2}u; reach > 0u; reach /= 2u) {
      workgroupBarrier();
      if (lane < reach) { let a = lanes[lane]; let b = lanes[lane + reach]; lanes[lane] = ${combine}; }
    }
    workgroupBarrier();
    return lanes[0];
  }`;
}

/** Bindings are the outputs, the inputs, and then the uniforms: `items`, the integers, the floats. */
export function sourceOf({
  inputs,
  outputs,
  indices,
  integers = [],
  floats = [],
  byRow,
  functions = '',
  body,
}: Shader): string {
  const buffers = [...outputs, ...inputs].map((name, binding) => {
    const access = binding < outputs.length ? 'read_write' : 'read';
    const type = indices?.includes(name) ? 'i32' : 'f32';
    return `@group(0) @binding(${binding}) var<storage, ${access}> ${name}: array<${type}>;`;
  });
  const fields = [
    ...['items', ...integers].map((name) => `${name}: u32`),
    ...floats.map((name) => `${name}: f32`),
  ];
  const [first, stride] = byRow
    ? ['block.x', 'blocks.x']
    : [`block.x * ${WORKGROUP_SIZE}u + lane`, `blocks.x * ${WORKGROUP_SIZE}u`];
  return `${buffers.join('\n')}
    struct Uniforms { ${fields.join(', ')} }
    @group(0) @binding(${buffers.length}) var<uniform> u: Uniforms;
    var<workgroup> lanes: array<f32, ${WORKGROUP_SIZE}>;
    ${reduction('total', 'a + b')}
    ${reduction('largest', 'max(a, b)')}
    fn sigmoid(value: f32) -> f32 { return 1.0 / (1.0 + exp(min(-value, 80.0))); }
    ${functions}
    @compute @workgroup_size(${WORKGROUP_SIZE})
    fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) block: vec3<u32>,
            @builtin(num_workgroups) blocks: vec3<u32>) {
      for (var i = ${first}; i < u.items; i += ${stride}) {
        ${body.replaceAll(/each \((j < [\w.]+)\)/g, `for (var j = lane; $1; j += ${WORKGROUP_SIZE}u)`)}
      }
    }`;
}
