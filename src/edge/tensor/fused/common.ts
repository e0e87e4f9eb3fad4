/** What the three shaders share. */
import type { NamedShader } from '../../../learning/nn/devices/webgpu-kernels.ts';
import { LINKS } from '../../sizes.ts';

/**
 * A shader whose items are the environments. `drawn` is a slot: the four columns of its tasks, each by
 * environment and task, and then its gains.
 */
const FUNCTIONS = `
  const LINKS = ${LINKS}u;
  const MEGABITS = 0u;
  const INTENSITY = 1u;
  const RATE = 2u;
  const MEAN_MEGABITS = 3u;
  fn taskAt(column: u32, environment: u32, task: u32) -> u32 {
    return (column * u.items + environment) * u.tasks + task;
  }
  fn gainAt(environment: u32, client: u32, link: u32) -> u32 {
    return 4u * u.items * u.tasks + (environment * u.clients + client) * LINKS + link;
  }

  fn siteWhole(place: u32) -> u32 { return bitcast<u32>(site[place]); }
  fn siteReal(place: u32) -> f32 { return bitcast<f32>(site[place]); }
  fn geometryWhole(place: u32) -> u32 { return bitcast<u32>(geometry[place]); }
  fn geometryReal(place: u32) -> f32 { return bitcast<f32>(geometry[place]); }

  // A zero divisor gives 1, but zero stays zero.
  fn scaled(value: f32, most: f32) -> f32 {
    if (most == 0.0) { return sign(value); }
    return value / most;
  }

  // Near 1, a GPU's logarithm has few right digits. There this sums the series of 2 atanh(x / (2 + x)).
  fn log1p(x: f32) -> f32 {
    if (x > 1.0) { return log(1.0 + x); }
    let ratio = x / (2.0 + x);
    var sum = 0.0;
    for (var odd = 15.0; odd > 0.0; odd -= 2.0) { sum = sum * ratio * ratio + 1.0 / odd; }
    return 2.0 * ratio * sum;
  }`;

/** Adds the tables as its last inputs, and as uniforms all the fields of `u` that it names. */
export function edgeShader(
  shader: Omit<NamedShader, 'integers' | 'functions'> & { readonly functions: string },
): NamedShader {
  const functions = FUNCTIONS + shader.functions;
  const named = new Set((functions + shader.body).match(/(?<=\bu\.)\w+/g));
  return {
    ...shader,
    functions,
    inputs: [...shader.inputs, 'site', 'geometry'],
    indices: [...(shader.indices ?? []), 'site', 'geometry'],
    integers: [...named].filter((name) => name !== 'items' && !shader.floats?.includes(name)),
  };
}
