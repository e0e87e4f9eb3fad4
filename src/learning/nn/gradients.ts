import * as tf from '@tensorflow/tfjs';
import { at } from '../../base/collections.ts';

// A GPU's results can only be awaited, and `tf.tidy` and `tf.grad` take no promises. These do, on
// the same engine. Its scopes are one stack, so such work must not overlap: see `onDevice`.

type TapeNode = ReturnType<typeof tf.engine>['state']['activeTape'][number];

/** `tf.tidy` for work that awaits. The tensors in its result live on. */
export async function scoped<T>(work: () => T | Promise<T>): Promise<T> {
  let result: T | undefined;
  tf.engine().startScope();
  try {
    result = await work();
    return result;
  } finally {
    tf.engine().endScope(result as tf.TensorContainer);
  }
}

/** `tf.clone` outside a tape, without the cost of running a kernel. A step makes thousands. */
function alias(tensor: tf.Tensor): tf.Tensor {
  const engine = tf.engine();
  const { backend } = engine.state.tensorInfo.get(tensor.dataId) ?? engine;
  backend.incRef(tensor.dataId);
  return engine.makeTensorFromTensorInfo(tensor, backend);
}

async function atDepth<T>(depth: number, work: () => T | Promise<T>): Promise<T> {
  const { state } = tf.engine();
  const before = state.gradientDepth;
  state.gradientDepth = depth;
  try {
    return await scoped(work);
  } finally {
    state.gradientDepth = before;
  }
}

/** Within a loss, runs work that has no gradient, and keeps nothing of it for the backward pass. */
export function withoutGradient<T>(work: () => T | Promise<T>): Promise<T> {
  return atDepth(0, work);
}

/** Unlike the engine's own, it frees each layer's activations and gradients as it passes them. */
function backwards(tape: TapeNode[], loss: tf.Tensor, weights: readonly tf.Tensor[]): tf.Tensor[] {
  const wanted = new Set(weights.map(({ id }) => id));
  for (const { inputs, outputs } of tape)
    if (Object.values(inputs).some(({ id }) => wanted.has(id)))
      for (const { id } of outputs) wanted.add(id);

  const sums = new Map([[loss.id, tf.onesLike(loss)]]);
  for (let node = tape.pop(); node; node = tape.pop()) {
    const { kernelName, inputs, outputs, gradient, saved } = node;
    const incoming = outputs.map(({ id }) => sums.get(id));
    if (incoming.some(Boolean)) {
      if (!gradient) throw new Error(`${kernelName} has no gradient`);
      tf.tidy(() => {
        const byInput = gradient(incoming as tf.Tensor[]);
        return Object.entries(inputs).flatMap(([name, { id }]) => {
          const part = wanted.has(id) && byInput[name]?.();
          if (!part) return [];
          const earlier = sums.get(id);
          const total = earlier ? tf.add(earlier, part) : alias(part);
          earlier?.dispose();
          sums.set(id, total);
          return total;
        });
      });
    }
    for (const tensor of [...incoming, ...(saved ?? [])]) tensor?.dispose();
  }
  return weights.map((weight) => sums.get(weight.id) ?? tf.zerosLike(weight));
}

/** A scalar loss, and its gradient by each of `weights`. */
export async function differentiate(
  lossOf: () => tf.Tensor | Promise<tf.Tensor>,
  weights: readonly tf.Tensor[],
): Promise<{ loss: tf.Tensor; gradients: tf.Tensor[] }> {
  const tape: TapeNode[] = [];
  tf.engine().state.activeTape = tape;
  try {
    const loss = await atDepth(1, lossOf);
    return { loss, gradients: tf.tidy(() => backwards(tape, loss, weights)) };
  } finally {
    for (const { saved } of tape.splice(0)) tf.dispose(saved);
  }
}

/**
 * One operation with a gradient of its own. `forward` gives the value, and then what `backward`
 * needs. An input's gradient is worked out only if some weight is behind it.
 */
export function fused<Name extends string, const Saved extends readonly tf.Tensor[]>(
  inputs: Record<Name, tf.Tensor>,
  forward: () => readonly [value: tf.Tensor, saved: Saved],
  backward: (dy: tf.Tensor, saved: Saved) => Partial<Record<Name, () => tf.Tensor>>,
): tf.Tensor {
  const { state } = tf.engine();
  const isRecording = state.gradientDepth > 0 && state.kernelDepth === 0;
  state.kernelDepth++;
  try {
    return tf.tidy(() => {
      const [value, needed] = forward();
      if (!isRecording) return value;
      const saved = needed.map((tensor) => tf.keep(alias(tensor)));
      state.activeTape.push({
        id: state.nextTapeNodeId++,
        kernelName: 'fused',
        inputs,
        outputs: [value],
        saved,
        gradient: (incoming) =>
          backward(at([incoming].flat(), 0), saved as unknown as Saved) as Record<
            Name,
            () => tf.Tensor
          >,
      });
      return value;
    });
  } finally {
    state.kernelDepth--;
  }
}
