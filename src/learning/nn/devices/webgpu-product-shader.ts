import { range } from 'es-toolkit';

/** How a workgroup shares out its part of a matrix product. Each size is a multiple of 4. */
export interface Tile {
  readonly rows: number;
  readonly columns: number;
  /** How much of the inner dimension it holds in its shared memory at a time. */
  readonly depth: number;
  /** The part that a thread keeps in registers. */
  readonly threadRows: number;
  readonly threadColumns: number;
  /** How many threads share each sum. They give a product with few outputs enough to do at once. */
  readonly slices: number;
}

/** All that decides the source of a product's shader. */
export interface ProductVariant {
  readonly tile: Tile;
  readonly transposeA: boolean;
  readonly transposeB: boolean;
  /** Whether every row in memory is made of whole vectors of 4, which load faster. */
  readonly isAligned: boolean;
  /** With 2, it is a0 · b0 + a1 · b1. */
  readonly terms: number;
}

/** The integer uniforms, in order. `scale` follows them. */
export const PRODUCT_SIZES = [
  'rows',
  'columns',
  'inner0',
  'inner1',
  'aBatches',
  'bBatches',
] as const;

/** WGSL for one factor. Its tile lies in shared memory as it does in its buffer, so none is transposed. */
interface Factor {
  readonly vectors: number;
  readonly functions: string;
  /** The registers that hold the next tile. */
  readonly declare: string;
  readonly fetch: (term: number, start: string) => string;
  readonly share: string;
  /** Reads the thread's values at the 4 inner places of `quad`. */
  readonly read: string;
  readonly value: (item: number, inner: number) => string;
  /** Which row of the tile (for b, column) the `own`th of thread `thread` is. */
  readonly place: (thread: string, item: string) => string;
}

function lines<T>(items: readonly T[], write: (item: T) => string): string {
  return items.map(write).join('\n');
}

function threadsOf({ rows, columns, threadRows, threadColumns, slices }: Tile): number {
  return (rows / threadRows) * (columns / threadColumns) * slices;
}

function loader(buffer: string, isAligned: boolean): string {
  const scalars = range(4).map(
    (offset) => `select(0.0, ${buffer}[at + ${offset}u], x + ${offset}u < width)`,
  );
  return `fn load_${buffer}(batch: u32, y: u32, x: u32, height: u32, width: u32) -> vec4f {
    if (y >= height || x >= width) { return vec4f(); }
    let at = (batch * height + y) * width + x;
    return ${isAligned ? `${buffer}[at >> 2u]` : `vec4f(${scalars.join(', ')})`};
  }`;
}

function factor(name: 'a' | 'b', variant: ProductVariant, offset: number): Factor {
  const { tile, isAligned, terms } = variant;
  const isA = name === 'a';
  const extent = isA ? tile.rows : tile.columns;
  const owned = isA ? tile.threadRows : tile.threadColumns;
  const size = isA ? 'u.rows' : 'u.columns';
  const runsAlongInner = isA ? !variant.transposeA : variant.transposeB;
  const threads = extent / owned;
  const height = runsAlongInner ? extent : tile.depth;
  const width = (runsAlongInner ? tile.depth : extent) / 4;
  // One vector of padding puts the rows that neighbours read into different banks.
  const stride = runsAlongInner ? width + 1 : width;
  const linesAtOnce = threadsOf(tile) / width;
  const loads = range(height / linesAtOnce);
  const y = (load: number): string => `(lane / ${width}u + ${load * linesAtOnce}u)`;
  const x = `(lane % ${width}u)`;
  const shared = (line: string, vector: string): string =>
    `tiles[${offset}u + ${line} * ${stride}u + ${vector}]`;
  return {
    vectors: height * stride,
    functions: lines(range(terms), (term) => loader(`${name}${term}`, isAligned)),
    declare: lines(loads, (load) => `var ${name}Next${load}: vec4f;`),
    fetch: (term, start) =>
      lines(loads, (load) => {
        const where = runsAlongInner
          ? `${name}First + ${y(load)}, ${start} + 4u * ${x}, ${size}, u.inner${term}`
          : `${start} + ${y(load)}, ${name}First + 4u * ${x}, u.inner${term}, ${size}`;
        return `${name}Next${load} = load_${name}${term}(${name}Batch, ${where});`;
      }),
    share: lines(loads, (load) => `${shared(y(load), x)} = ${name}Next${load};`),
    read: lines(range(owned), (item) => {
      const vector = runsAlongInner
        ? shared(`(${name}Thread + ${item * threads}u)`, 'quad')
        : shared(`(4u * quad + ${item % 4}u)`, `${name}Thread + ${(item >> 2) * threads}u`);
      return `let ${name}Own${item} = ${vector};`;
    }),
    value: (item, inner) =>
      runsAlongInner
        ? `${name}Own${item}[${inner}]`
        : `${name}Own${item - (item % 4) + inner}[${item % 4}]`,
    place: (thread, item) =>
      runsAlongInner
        ? `${thread} + ${item} * ${threads}u`
        : `4u * (${thread} + ${item} / 4u * ${threads}u) + ${item} % 4u`,
  };
}

/**
 * A tiled matrix product, whose sums are always added up in the same order. Bindings are the output,
 * a and b of each term, and the uniforms. The workgroups are [column tile, row tile, batch].
 */
export function productSource(variant: ProductVariant): string {
  const { tile, terms, isAligned } = variant;
  const { depth, slices } = tile;
  const threads = threadsOf(tile);
  const inSlice = threads / slices;
  const across = tile.columns / tile.threadColumns;
  const a = factor('a', variant, 0);
  const b = factor('b', variant, a.vectors);
  // A thread's sums are vectors, each of one row and 4 columns.
  const inRow = tile.threadColumns / 4;
  const sums = range(tile.threadRows * inRow);

  const buffers = range(terms).flatMap((term) => [`a${term}`, `b${term}`]);
  const bindings = [
    'var<storage, read_write> y: array<f32>',
    ...buffers.map((name) => `var<storage, read> ${name}: array<${isAligned ? 'vec4f' : 'f32'}>`),
    'var<uniform> u: Uniforms',
  ].map((declaration, binding) => `@group(0) @binding(${binding}) ${declaration};`);

  const fetch = (term: number, step: string): string =>
    lines([a, b], (each) => each.fetch(term, `${step} * ${depth}u`));
  const multiply = lines(range(4), (inner) =>
    lines(sums, (sum) => {
      const left = a.value(Math.floor(sum / inRow), inner);
      const right = range(4).map((column) => b.value(4 * (sum % inRow) + column, inner));
      return `sum${sum} = fma(vec4f(${left}), vec4f(${right.join(', ')}), sum${sum});`;
    }),
  );
  const storeOwn = lines(sums, (sum) => `store(block, lane, ${sum}u, sum${sum});`);
  const storeAddedSlices = `${lines(sums, (sum) => `tiles[${sum * threads}u + lane] = sum${sum};`)}
    workgroupBarrier();
    for (var item = lane; item < ${sums.length * inSlice}u; item += ${threads}u) {
      let first = item / ${inSlice}u * ${threads}u + item % ${inSlice}u;
      let parts = ${range(slices)
        .map((slice) => `tiles[first + ${slice * inSlice}u]`)
        .join(' + ')};
      store(block, item % ${inSlice}u, item / ${inSlice}u, parts);
    }`;
  const sharedVectors = Math.max(a.vectors + b.vectors, slices > 1 ? sums.length * threads : 0);

  return `struct Uniforms { ${PRODUCT_SIZES.map((name) => `${name}: u32`).join(', ')}, scale: f32 }
    ${bindings.join('\n')}
    var<workgroup> tiles: array<vec4f, ${sharedVectors}>;
    ${a.functions}
    ${b.functions}
    fn store(block: vec3u, thread: u32, sum: u32, values: vec4f) {
      let row = block.y * ${tile.rows}u + ${a.place(`thread / ${across}u`, `(sum / ${inRow}u)`)};
      if (row >= u.rows) { return; }
      ${lines(range(4), (offset) => {
        const item = `(sum % ${inRow}u * 4u + ${offset}u)`;
        return `{ let column = block.x * ${tile.columns}u + ${b.place(`thread % ${across}u`, item)};
          if (column < u.columns) { y[(block.z * u.rows + row) * u.columns + column] = u.scale * values[${offset}]; } }`;
      })}
    }
    @compute @workgroup_size(${threads})
    fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) block: vec3u) {
      let aThread = lane % ${inSlice}u / ${across}u;
      let bThread = lane % ${across}u;
      let aFirst = block.y * ${tile.rows}u;
      let bFirst = block.x * ${tile.columns}u;
      let aBatch = block.z % u.aBatches;
      let bBatch = block.z % u.bBatches;
      let steps0 = (u.inner0 + ${depth - 1}u) / ${depth}u;
      let steps = steps0 + (u.inner1 + ${depth - 1}u) / ${depth}u;
      ${lines(sums, (sum) => `var sum${sum} = vec4f();`)}
      ${a.declare}
      ${b.declare}
      ${fetch(0, '0u')}
      for (var step = 0u; step < steps; step++) {
        ${a.share}
        ${b.share}
        workgroupBarrier();
        // The next tiles load while these are multiplied.
        if (step + 1u < steps0) { ${fetch(0, '(step + 1u)')} }
        ${terms > 1 ? `else { ${fetch(1, '(step + 1u - steps0)')} }` : ''}
        for (var turn = 0u; turn < ${depth / 4 / slices}u; turn++) {
          let quad = turn * ${slices}u + lane / ${inSlice}u;
          ${a.read}
          ${b.read}
          ${multiply}
        }
        workgroupBarrier();
      }
      ${slices > 1 ? storeAddedSlices : storeOwn}
    }`;
}
