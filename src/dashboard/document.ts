import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { packagePath } from '../base/paths.ts';
import type { Report } from './page.ts';

export const DOCUMENT_START = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="Greenfork">`;

/** A page's JSON as a report holds it. */
export function packed(json: string): string {
  return gzipSync(json, { level: 9 }).toString('base64');
}

/** The whole dashboard as one HTML text, which loads nothing. Without a report it asks its server for pages. */
export async function documentFor(report?: Report): Promise<string> {
  const asset = (name: string): Promise<string> =>
    readFile(packagePath('dist', 'dashboard', name), 'utf8');
  const [script, style] = await Promise.all([asset('main.js'), asset('style.css')]);
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    // Plot puts a style sheet in each chart.
    "style-src 'unsafe-inline'",
    'img-src data:',
    `connect-src ${report ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const data = JSON.stringify(report ?? null).replaceAll('<', '\\u003c');
  return `${DOCUMENT_START}
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Greenfork</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page draws its charts with JavaScript. Turn it on.</noscript>
<script type="application/json" id="report">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
