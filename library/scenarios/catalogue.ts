import { fetchScenarios as fetchIntoCache } from '../../src/sumo/making/fetch.ts';
import { listScenarios as knownScenarios } from '../../src/sumo/making/list.ts';
import { names } from '../options/kinds.ts';
import { wheelOption } from '../options/shared.ts';
import { verb } from '../verb.ts';

/** The bundled scenarios, and those that are or can be fetched. */
export const listScenarios = verb('listScenarios', {}, () => knownScenarios());

/** Downloads scenarios of the RESCO benchmark into the cache. */
export const fetchScenarios = verb(
  'fetchScenarios',
  {
    scenarios: names(),
    wheel: wheelOption,
  },
  ({ scenarios, wheel }, report) => fetchIntoCache(scenarios, wheel, report.notify),
);
