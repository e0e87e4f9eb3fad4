import { GreenforkError, messageOf } from '../../../base/errors.ts';
import { StagingBuffers } from './webgpu-staging.ts';

/** Fewer submissions cost the host less, but the GPU waits for the first. */
const DISPATCHES_A_SUBMISSION = 128;

/** A cache that reaches this starts again. Shapes that never repeat would otherwise fill the memory. */
const MAX_CACHED = 30_000;

/** Free buffers are given back once they hold this much more than was ever in use at a time. */
const SPARE_BYTES = 2 ** 28;

/** Dawn stages smaller writes in a ring of its own, and makes a buffer for each that is much larger. */
const LARGE_WRITE_BYTES = 2 ** 20;

/** A buffer with a number, by which caches know it. */
export interface Slot {
  readonly id: number;
  readonly buffer: GPUBuffer;
}

/** Running totals of what costs the host time. */
export type GpuCounts = Record<
  'dispatches' | 'uploads' | 'buffers' | 'bindGroups' | 'reads',
  number
>;

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  let value = cache.get(key);
  if (value !== undefined) return value;
  if (cache.size >= MAX_CACHED) cache.clear();
  value = make();
  cache.set(key, value);
  return value;
}

/** Rounds up by at most an eighth, so that prompts of like lengths share buffers. */
function sizeClassOf(bytes: number): number {
  const step = Math.max(256, 2 ** (Math.floor(Math.log2(bytes)) - 3));
  return Math.max(1, Math.ceil(bytes / step)) * step;
}

/** How many bytes of tensors are sure to fit, though their buffers are rounded up. */
export function usableMemory(bytes: number): number {
  return (bytes * 8) / 9;
}

/**
 * Commands for a GPU. A step that repeats the last one's shapes gets the same buffers in the same
 * order, and so finds its bind groups already made.
 */
export class GpuQueue {
  readonly counts: GpuCounts = { dispatches: 0, uploads: 0, buffers: 0, bindGroups: 0, reads: 0 };
  /** By size, with the lowest number last. */
  private readonly free = new Map<number, Slot[]>();
  private readonly constants = new Map<string, Slot>();
  private readonly pipelines = new Map<string, GPUComputePipeline>();
  private readonly bindGroups = new Map<string, GPUBindGroup>();
  private readonly bytes = { held: 0, used: 0, peak: 0 };
  private readonly forReading = new StagingBuffers((size) =>
    this.device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ }),
  );
  /** These are kept mapped. */
  private readonly forWriting = new StagingBuffers((size) => {
    const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.MAP_WRITE;
    return this.device.createBuffer({ size, usage, mappedAtCreation: true });
  });
  private open: { encoder: GPUCommandEncoder; pass: GPUComputePassEncoder } | undefined;
  private unsubmitted = 0;
  private fault: string | undefined;
  /** In bytes. */
  readonly largestBuffer: number;

  constructor(readonly device: GPUDevice) {
    const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
    this.largestBuffer = Math.min(maxBufferSize, maxStorageBufferBindingSize);
    // WebGPU reports no failure where it happens, and carries on with zeros.
    device.onuncapturederror = (event) => {
      // Dawn would print this, and each of the thousands that follow from it, on standard output.
      event.preventDefault();
      this.fault ??= event.error.message;
    };
    void device.lost.then(({ message }) => (this.fault ??= message));
  }

  acquire(bytes: number): Slot {
    const largest = this.largestBuffer;
    const size = Math.max(bytes, Math.min(sizeClassOf(bytes), largest - (largest % 4)));
    this.bytes.used += size;
    this.bytes.peak = Math.max(this.bytes.peak, this.bytes.used);
    const slot = this.free.get(size)?.pop();
    if (slot) return slot;
    if (this.bytes.held > 2 * this.bytes.peak + SPARE_BYTES) this.dropFree();
    this.bytes.held += size;
    return this.create(size, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
  }

  /** Dispatches run in order, so the next one may write to the buffer at once. */
  release(slot: Slot): void {
    const { size } = slot.buffer;
    const slots = this.free.get(size) ?? [];
    this.free.set(size, slots);
    slots.splice(slots.findLastIndex(({ id }) => id > slot.id) + 1, 0, slot);
    this.bytes.used -= size;
  }

  upload(values: Float32Array | Int32Array): Slot {
    const slot = this.acquire(values.byteLength);
    // A write overtakes commands that are not submitted, and those may still read this buffer.
    this.submit();
    this.write(slot, values);
    return slot;
  }

  /** A small buffer that never changes, and is never released. `key` stands for its content. */
  constant(key: string, content: () => Float32Array | Int32Array): Slot {
    return cached(this.constants, key, () => {
      const values = content();
      const size = Math.ceil(values.byteLength / 16) * 16;
      const slot = this.create(
        size,
        GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_SRC,
      );
      this.write(slot, values);
      return slot;
    });
  }

  /** Compiles WGSL, whose entry point is `main`, once for each `key`. */
  pipeline(key: string, source: () => string): GPUComputePipeline {
    return cached(this.pipelines, key, () => {
      const module = this.device.createShaderModule({ code: source() });
      return this.device.createComputePipeline({
        layout: 'auto',
        compute: { module, entryPoint: 'main' },
      });
    });
  }

  /** `key` stands for the pipeline. */
  dispatch(
    key: string,
    pipeline: GPUComputePipeline,
    slots: readonly Slot[],
    [x = 1, y = 1, z = 1]: readonly number[],
  ): void {
    const group = cached(this.bindGroups, `${key} ${slots.map(({ id }) => id).join()}`, () => {
      this.counts.bindGroups++;
      const entries = slots.map(({ buffer }, binding) => ({ binding, resource: { buffer } }));
      return this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    });
    if (!this.open) {
      const encoder = this.device.createCommandEncoder();
      this.open = { encoder, pass: encoder.beginComputePass() };
    }
    const { pass } = this.open;
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(x, y, z);
    this.counts.dispatches++;
    if (++this.unsubmitted >= DISPATCHES_A_SUBMISSION) this.submit();
  }

  async read({ buffer }: Slot, size: number): Promise<ArrayBuffer> {
    this.submit();
    this.counts.reads++;
    const copy = this.forReading.take(size);
    this.copy(buffer, copy, size);
    await copy
      .mapAsync(GPUMapMode.READ)
      .catch((error: unknown) => (this.fault ??= messageOf(error)));
    if (this.fault !== undefined) {
      copy.destroy();
      const message = `The GPU failed: ${this.fault.split(/\.?\n/)[0] ?? ''}. If it ran out of memory, lower --micro-batch-size or --parallel-episodes, or choose another --device.`;
      throw new GreenforkError('system', message);
    }
    const bytes = copy.getMappedRange().slice(0, size);
    copy.unmap();
    this.forReading.giveBack(copy);
    return bytes;
  }

  private copy(from: GPUBuffer, to: GPUBuffer, size: number): void {
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(from, 0, to, 0, size);
    this.device.queue.submit([encoder.finish()]);
  }

  private submit(): void {
    if (!this.open) return;
    this.open.pass.end();
    this.device.queue.submit([this.open.encoder.finish()]);
    this.open = undefined;
    this.unsubmitted = 0;
  }

  private create(size: number, usage: number): Slot {
    const buffer = this.device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    return { id: this.counts.buffers++, buffer };
  }

  private write({ buffer }: Slot, values: Float32Array | Int32Array): void {
    this.counts.uploads++;
    const { byteOffset, byteLength } = values;
    if (byteLength < LARGE_WRITE_BYTES) {
      this.device.queue.writeBuffer(buffer, 0, values.buffer, byteOffset, byteLength);
      return;
    }
    const copy = this.forWriting.take(byteLength);
    new Uint8Array(copy.getMappedRange()).set(
      new Uint8Array(values.buffer, byteOffset, byteLength),
    );
    copy.unmap();
    this.copy(copy, buffer, byteLength);
    copy.mapAsync(GPUMapMode.WRITE).then(
      () => this.forWriting.giveBack(copy),
      (error: unknown) => (this.fault ??= messageOf(error)),
    );
  }

  private dropFree(): void {
    this.submit();
    for (const { buffer } of [...this.free.values()].flat()) {
      this.bytes.held -= buffer.size;
      buffer.destroy();
    }
    this.free.clear();
    this.bindGroups.clear();
  }
}
