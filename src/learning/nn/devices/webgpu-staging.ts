/** So many are kept for each direction. A step seldom moves more large arrays than this. */
const MOST_SPARE = 4;

/**
 * The buffers by which arrays get to a GPU and back. They are used again, because making one pins the
 * host's memory, which takes longer than the copy.
 */
export class StagingBuffers {
  /** The one that was last given back is the last. */
  private readonly spare: GPUBuffer[] = [];

  constructor(private readonly create: (size: number) => GPUBuffer) {}

  take(size: number): GPUBuffer {
    const index = this.spare.findIndex((buffer) => buffer.size >= size && buffer.size <= 2 * size);
    return (index < 0 ? undefined : this.spare.splice(index, 1)[0]) ?? this.create(size);
  }

  giveBack(buffer: GPUBuffer): void {
    if (this.spare.push(buffer) > MOST_SPARE) this.spare.shift()?.destroy();
  }
}
