/** Repairs what SUMO writes into a state file and then cannot read. */
export function loadableState(state: string): string {
  return (
    state
      // Lights that were set from outside are saved as a program that no network has.
      .replace(/^ *<tlLogic [^>]*programID="online"[^>]*\/>\r?\n/gm, '')
      // SUMO 1.15 saves the rate of a Poisson flow as a negative period.
      .replace(/(<flowState [^>]* period=")-([\d.]+)"/g, '$1exp($2)"')
  );
}

/** SUMO then keeps the random generators as its `--seed` has set them. */
export function withoutGenerators(state: string): string {
  return state.replace(/<rngState [^]*<\/rngState>/, '');
}
