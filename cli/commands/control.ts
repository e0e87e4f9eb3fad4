import { control } from '../../library/control.ts';
import { counted } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { printable } from '../text/table.ts';

const ENDINGS = {
  finished: 'the scenario was over',
  'clients-left': "SUMO's other clients had left",
  stopped: 'it was stopped',
  disconnected: 'SUMO closed the connection',
};

export default command({
  verb: control,
  takes: { policy: '<policy>' },
  example: 'control pretrained --port 8813',
  stopping: {
    message: 'Stopping. Each signal goes back to its own program once it shows a green.',
    // Another client may step SUMO in real time.
    seconds: 120,
  },
  text({ scenario, policy, signals, begin, end, ending, decisions, fallbacks, delay }) {
    const lines = [
      `${policy} made ${counted(decisions, 'decision')} at ${counted(signals.length, 'signal')} of ${scenario}, from ${begin} s to ${end} s, when ${ENDINGS[ending]}.`,
      ...fallbacks.map(
        ({ signal, time, cause }) =>
          `${signal} went back to its own program at ${time} s: the policy ${cause === 'late' ? 'was late' : 'failed'}.`,
      ),
      ...(delay === null
        ? []
        : [`By SUMO's trip output, the delay was ${delay.toFixed(2)} s a vehicle.`]),
    ];
    return lines.map(printable).join('\n');
  },
});
