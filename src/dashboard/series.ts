/** As many as the style sheet has. A chart with more series than this cannot be read. */
export const SERIES_COLOURS = 8;
