import { study } from '../../library/study.ts';
import { command } from '../command.ts';
import { studySummary } from '../text/study.ts';

export default command({
  verb: study,
  takes: { scenarios: '<scenario>' },
  example: 'study corridor --out study.html',
  text: studySummary,
});
