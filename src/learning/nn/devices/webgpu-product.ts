import * as tf from '@tensorflow/tfjs';
import { at } from '../../../base/collections.ts';
import { type Shape, sizeOfShape } from '../files/safetensors.ts';
import type { ProductOptions } from './lean-operations.ts';
import { type GpuBackend, packUniforms } from './webgpu-backend.ts';
import { PRODUCT_SIZES, productSource, type Tile } from './webgpu-product-shader.ts';

/** A tensor, or its data in another shape: [...batches, rows, columns]. */
export interface Matrices {
  readonly dataId: object;
  readonly shape: Shape;
}

interface GpuProductOptions extends ProductOptions<Matrices> {
  /** Of the result, if that is to be reshaped. */
  readonly shape?: Shape;
}

export type GpuProduct = (a: Matrices, b: Matrices, options?: GpuProductOptions) => tf.Tensor;

/** Each fits in 32 kB of shared memory. */
const TILES = {
  large: { rows: 64, columns: 64, depth: 32, threadRows: 8, threadColumns: 4, slices: 1 },
  medium: { rows: 32, columns: 32, depth: 64, threadRows: 4, threadColumns: 4, slices: 4 },
  small: { rows: 16, columns: 16, depth: 32, threadRows: 4, threadColumns: 4, slices: 4 },
  deep: { rows: 16, columns: 16, depth: 128, threadRows: 4, threadColumns: 4, slices: 16 },
} satisfies Record<string, Tile>;

/** With fewer, much of a large GPU has nothing to do. */
const ENOUGH_WORKGROUPS = 128;

/** Large tiles load the least for their arithmetic, so it is the largest that fills the GPU. */
function tileFor(
  rows: number,
  inner: number,
  columns: number,
  batches: number,
): keyof typeof TILES {
  const fills = (tile: Tile): boolean =>
    Math.round(rows / tile.rows) * Math.round(columns / tile.columns) * batches >=
    ENOUGH_WORKGROUPS;
  if (fills(TILES.large)) return 'large';
  if (fills(TILES.medium)) return 'medium';
  return inner < TILES.deep.depth ? 'small' : 'deep';
}

function widthOf({ shape }: Matrices): number {
  return at(shape, shape.length - 1);
}

function heightOf({ shape }: Matrices): number {
  return at(shape, shape.length - 2);
}

/** The stock product may split a long sum and add the parts in any order, and is slow where one side is narrow. */
export function gpuProduct(backend: GpuBackend): GpuProduct {
  const { commands } = backend;
  return (a, b, { transposeA = false, transposeB = false, plus, scale = 1, shape } = {}) => {
    const innerOf = transposeA ? heightOf : widthOf;
    const rows = transposeA ? widthOf(a) : heightOf(a);
    const columns = transposeB ? heightOf(b) : widthOf(b);
    const aBatches = a.shape.slice(0, -2);
    const bBatches = b.shape.slice(0, -2);
    const batchShape = tf.broadcast_util.assertAndGetBroadcastShape(aBatches, bBatches);
    const batches = sizeOfShape(batchShape);
    const output = backend.makeTensor(shape ?? [...batchShape, rows, columns]);

    const factors = plus ? [a, b, ...plus] : [a, b];
    const isAligned = factors.every((factor) => widthOf(factor) % 4 === 0);
    const terms = factors.length / 2;
    const tileName = tileFor(rows, innerOf(a), columns, batches);
    const tile = TILES[tileName];
    const key = `product ${tileName} ${+transposeA}${+transposeB}${+isAligned}${terms}`;
    const pipeline = commands.pipeline(key, () =>
      productSource({ tile, transposeA, transposeB, isAligned, terms }),
    );
    const sizes = {
      rows,
      columns,
      inner0: innerOf(a),
      inner1: plus ? innerOf(plus[0]) : 0,
      aBatches: sizeOfShape(aBatches),
      bBatches: sizeOfShape(bBatches),
    };
    const uniforms = commands.constant(`product ${Object.values(sizes).join()} ${scale}`, () =>
      packUniforms([
        ...PRODUCT_SIZES.map((name) => ({ type: 'int32', data: [sizes[name]] })),
        { type: 'float32', data: [scale] },
      ]),
    );
    const slots = [output, ...factors].map((tensor) => backend.slotOf(tensor));
    const workgroups = [Math.ceil(columns / tile.columns), Math.ceil(rows / tile.rows), batches];
    commands.dispatch(key, pipeline, [...slots, uniforms], workgroups);
    return output;
  };
}
