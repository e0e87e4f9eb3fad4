import { searchWorkflows } from '../../library/workflows/search.ts';
import { command } from '../command.ts';
import { searchText } from '../text/workflows.ts';

export default command({
  verb: searchWorkflows,
  takes: { datasets: '[name[@ref]...]' },
  example: 'workflow search first@0 --out searches/first',
  text: (result, { validationSeeds }) => searchText(result, validationSeeds),
});
