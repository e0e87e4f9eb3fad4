/**
 * `drawSlot` on a GPU, from the same random streams. The host would take ten times as long to draw a slot
 * as the GPU to play it, and even hashing the streams' keys there would show.
 */
import { range } from 'es-toolkit';
import { streamKeyOf } from '../../slots.ts';
import type { Site } from '../../site.ts';
import { edgeShader } from './common.ts';

const BLOCK_BYTES = 64;

/**
 * For a slot, the block of SHA-256 that `seededRandom` hashes for each seed: the key's JSON, a bit of 1,
 * zeros, and the key's length in bits. The longest key has 48 of the 55 bytes that a block holds.
 */
export function keyBlocks(site: Site, seeds: readonly number[]): (slot: number) => Int32Array {
  const starts = Buffer.alloc(seeds.length * BLOCK_BYTES);
  // The slot is the last part of a key, and all before it is written once.
  const lengths = seeds.map((seed, environment) => {
    const start = JSON.stringify(streamKeyOf(site, seed, 0)).slice(0, -'0]'.length);
    return starts.write(start, environment * BLOCK_BYTES);
  });
  return (slot) => {
    const blocks = new Uint8Array(starts);
    const view = new DataView(blocks.buffer);
    const ending = Buffer.from(`${slot}]\x80`, 'latin1');
    lengths.forEach((length, environment) => {
      blocks.set(ending, environment * BLOCK_BYTES + length);
      view.setUint16((environment + 1) * BLOCK_BYTES - 2, 8 * (length + ending.length - 1));
    });
    return new Int32Array(blocks.buffer);
  };
}

const PRIMES = range(2, 312).filter((number) => range(2, number).every((part) => number % part));

/** SHA-256's constants are the first 32 bits after the point of some roots of the primes. */
function fractionsOf(root: (prime: number) => number, count: number): string {
  const words = PRIMES.slice(0, count).map((prime) => Math.floor((root(prime) % 1) * 2 ** 32));
  return `array<u32, ${count}>(${words.join(', ')})`;
}

/** One thread draws an environment's slot, because each draw decides what the next one is for. */
export const DRAW = edgeShader({
  name: 'edge draw',
  outputs: ['drawn'],
  inputs: ['keys'],
  indices: ['keys'],
  functions: `
    const FIRST_HASH = ${fractionsOf(Math.sqrt, 8)};
    const ROUND_CONSTANTS = ${fractionsOf(Math.cbrt, 64)};
    fn turned(word: u32, by: u32) -> u32 { return (word >> by) | (word << (32u - by)); }
    fn byteSwapped(word: u32) -> u32 {
      return (turned(word, 8u) & 0xff00ff00u) | (turned(word, 24u) & 0x00ff00ffu);
    }

    // The first half of the key's SHA-256, as little-endian words.
    fn digestOf(environment: u32) -> vec4<u32> {
      var words: array<u32, 64>;
      for (var n = 0u; n < 16u; n++) { words[n] = byteSwapped(bitcast<u32>(keys[16u * environment + n])); }
      for (var n = 16u; n < 64u; n++) {
        let far = words[n - 15u];
        let near = words[n - 2u];
        words[n] = words[n - 16u] + (turned(far, 7u) ^ turned(far, 18u) ^ (far >> 3u))
          + words[n - 7u] + (turned(near, 17u) ^ turned(near, 19u) ^ (near >> 10u));
      }
      var h = FIRST_HASH;
      for (var n = 0u; n < 64u; n++) {
        let one = h[7] + (turned(h[4], 6u) ^ turned(h[4], 11u) ^ turned(h[4], 25u))
          + ((h[4] & h[5]) ^ (~h[4] & h[6])) + ROUND_CONSTANTS[n] + words[n];
        let two = (turned(h[0], 2u) ^ turned(h[0], 13u) ^ turned(h[0], 22u))
          + ((h[0] & h[1]) ^ (h[0] & h[2]) ^ (h[1] & h[2]));
        h = array<u32, 8>(one + two, h[0], h[1], h[2], h[3] + one, h[4], h[5], h[6]);
      }
      var digest: vec4<u32>;
      for (var n = 0u; n < 4u; n++) { digest[n] = byteSwapped(h[n] + FIRST_HASH[n]); }
      return digest;
    }

    // sfc32: a, b, c and the counter.
    var<private> stream: vec4<u32>;
    fn nextBits() -> u32 {
      let s = stream;
      let bits = s.x + s.y + s.w;
      stream = vec4(s.y ^ (s.y >> 9u), s.z + (s.z << 3u), turned(s.z, 11u) + bits, s.w + 1u);
      return bits;
    }
    fn unit(bits: u32) -> f32 { return f32(bits) * 0x1p-32f; }

    // −ln(1 − unit). The subtraction is done in whole numbers, where it loses nothing.
    fn exponential(bits: u32) -> f32 {
      if (bits > 0x80000000u) { return -log(unit(0u - bits)); }
      return -log1p(-unit(bits));
    }`,
  body: `
    stream = digestOf(i);
    for (var client = 0u; client < u.clients; client++) {
      var task = client * u.tasksPerClient;
      let end = task + u.tasksPerClient;
      for (var source = client * u.types; source < (client + 1u) * u.types; source++) {
        let arrivals = nextBits();
        var bound = u.countBounds + source * u.tasksPerClient;
        while (task < end && arrivals > siteWhole(bound)) {
          let low = siteReal(u.lowMegabits + source);
          let high = siteReal(u.highMegabits + source);
          drawn[taskAt(MEGABITS, i, task)] = low + (high - low) * unit(nextBits());
          drawn[taskAt(INTENSITY, i, task)] = siteReal(u.intensity + source);
          drawn[taskAt(RATE, i, task)] = siteReal(u.rate + source);
          drawn[taskAt(MEAN_MEGABITS, i, task)] = (low + high) / 2.0;
          task++;
          bound++;
        }
      }
      for (; task < end; task++) { drawn[taskAt(MEGABITS, i, task)] = 0.0; }
    }
    for (var link = 0u; link < u.clients * LINKS; link++) {
      drawn[gainAt(i, 0u, link)] = 2.0 * exponential(nextBits()) * geometryReal(u.pathGains + link);
    }`,
});
