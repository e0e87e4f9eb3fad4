import { escapeRegExp } from 'es-toolkit';

const HIDDEN = '[server]';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`;
const IPV4 = String.raw`(?<![\w.])${OCTET}(?:\.${OCTET}){3}`;

/** With any user, password, path and query. A sentence's punctuation after it stays. */
const URL_IN_TEXT =
  /(?<![a-z\d+.-])[a-z][a-z\d+.-]{0,30}:(?:\\?\/){2}[^\s"<>`]*[^\s"'<>`.,:;)\\]/gi;

/** How Node.js and servers name a host in errors. A bare `a.b:1` or `1.2.3.4` may be a signal or a node. */
const HOST_IN_TEXT = new RegExp(
  [
    String.raw`(?<=\b(?:connect|getaddrinfo) E[A-Z_]+ )[\w.:[\]-]*[\w\]]`,
    String.raw`(?:${IPV4}|\blocalhost|\[[\da-f]*:[\da-f:]+\]):\d{2,5}\b`,
  ].join('|'),
  'gi',
);

/** A text without the addresses of servers, such as an error that quotes one. */
export function withoutAddresses(text: string): string {
  const hosts = (text.match(URL_IN_TEXT) ?? []).flatMap((url) =>
    URL.canParse(url) ? new URL(url).hostname || [] : [],
  );
  let hidden = text.replace(URL_IN_TEXT, HIDDEN).replace(HOST_IN_TEXT, HIDDEN);
  // An error may name the host again, as that of a certificate does.
  for (const host of new Set(hosts)) {
    const again = new RegExp(String.raw`(?<![\w[.-])${escapeRegExp(host)}(?::\d+)?(?![\w-])`, 'gi');
    hidden = hidden.replace(again, HIDDEN);
  }
  return hidden;
}

/** JSON for a file that others will read: no text in it has a server's address. */
export function shareableJson(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'string' ? withoutAddresses(part) : part,
  );
}
