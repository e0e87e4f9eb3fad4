const SEED = 0x9747b28c;
const MULTIPLIER = 0x5bd1e995;

/** The 32-bit MurmurHash2 that Kafka's clients apply to keys. */
export function murmur2(key: string): number {
  const bytes = Buffer.from(key);
  const tail = bytes.length % 4;
  let hash = SEED ^ bytes.length;
  for (let start = 0; start < bytes.length - tail; start += 4) {
    const word = Math.imul(bytes.readInt32LE(start), MULTIPLIER);
    hash = Math.imul(hash, MULTIPLIER) ^ Math.imul(word ^ (word >>> 24), MULTIPLIER);
  }
  if (tail > 0) hash = Math.imul(hash ^ bytes.readUIntLE(bytes.length - tail, tail), MULTIPLIER);
  hash = Math.imul(hash ^ (hash >>> 13), MULTIPLIER);
  return hash ^ (hash >>> 15);
}

export function partitionOf(key: string, partitions: number): number {
  return (murmur2(key) & 0x7fffffff) % partitions;
}
