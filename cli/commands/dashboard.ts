import { dashboard } from '../../library/dashboard/serve.ts';
import { storeAddress } from '../../library/options/store.ts';
import { command, untilStopped } from '../command.ts';

export default command({
  verb: dashboard,
  example: 'dashboard --port 8080',
  stream({ url }, { store, json }) {
    const line = `The dashboard of ${storeAddress(store)} is at ${url}/ until Ctrl-C stops it.`;
    return untilStopped(json ? JSON.stringify({ url }) : line);
  },
});
