import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch as fetchThrough } from 'undici';
import { refuse } from './errors.ts';
import { isLoopback } from './http.ts';

let proxies: EnvHttpProxyAgent | undefined;

function proxiesOfEnvironment(): EnvHttpProxyAgent {
  try {
    // Proxies commonly allow a tunnel to port 443 alone, so plain HTTP is not put through one.
    return (proxies ??= new EnvHttpProxyAgent({ proxyTunnel: false }));
  } catch {
    // The value may hold a password, so it is not shown.
    return refuse('HTTP_PROXY or HTTPS_PROXY is no URL. Write it as http://HOST:PORT.');
  }
}

/** Servers that listen on every interface print the last two as their address. */
function isThisMachine({ hostname }: URL): boolean {
  return isLoopback(hostname) || hostname === '0.0.0.0' || hostname === '[::]';
}

const dispatcher: Dispatcher = new Agent().compose((direct) => (options, handler) => {
  // Both are 300 s by default, whatever a request's signal allows.
  const patient = { ...options, headersTimeout: 0, bodyTimeout: 0 };
  return isThisMachine(new URL(options.origin ?? ''))
    ? direct(patient, handler)
    : proxiesOfEnvironment().dispatch(patient, handler);
});

/**
 * `fetch` that follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY, but shows no proxy what is meant for this
 * machine. Its only time limit is that of its signal.
 */
export const fetchOutside = ((url, init) =>
  fetchThrough(url, { ...init, dispatcher })) as typeof fetchThrough as typeof fetch;
