import { dirname, join } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { isExecutable } from '../../base/programs.ts';
import { stubbedLibraries } from './graphics-stubs.ts';

/** The run starts by itself, slowly enough to watch. The window has a slider for the speed. */
export const GUI_OPTIONS = ['--start', '--quit-on-end', '--delay', '100'];

/** The `sumo-gui` of the same installation as a `sumo`, if it can open a window. */
export async function findGui(sumo: string): Promise<string> {
  const program = join(dirname(sumo), 'sumo-gui');
  if (!isExecutable(program)) {
    const message = `There is no sumo-gui beside ${sumo}. Set SUMO_HOME to a SUMO that has one, or leave out --gui.`;
    throw new GreenforkError('setup', message);
  }
  const missing = await stubbedLibraries(program);
  if (missing.length > 0) {
    const message = `sumo-gui needs ${missing.join(', ')}. Install OpenGL and X11 (on Debian: libgl1 libx11-6 libxext6 libxrender1), or leave out --gui.`;
    throw new GreenforkError('setup', message);
  }
  if (process.env.DISPLAY) return program;
  const message =
    'sumo-gui needs an X display, and DISPLAY is not set. Run this on a desktop or through `ssh -X`, or leave out --gui.';
  throw new GreenforkError('setup', message);
}
