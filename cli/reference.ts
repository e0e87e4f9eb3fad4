/** The manual's reference of commands, from their schemas. */
import { group } from 'd3-array';
import { partition } from 'es-toolkit';
import type * as z from 'zod';
import { flagName, optionInfo } from '../library/options/kinds.ts';
import { commonFlags, describeFlag, flagsOf, type NamedCommand, usageOf } from './command.ts';

/** Shown in place of a default that is this machine's. */
const BY_MACHINE: Readonly<Record<string, string | undefined>> = {
  workers: 'the cores, up to 8',
  threads: 'the cores, from 2 to 8',
};

function flagLine([name, flag]: [string, z.ZodType]): string {
  const { usage, help } = describeFlag(name, flag);
  const byMachine = BY_MACHINE[name];
  const meaning = byMachine ? `${optionInfo(flag).help} (default: ${byMachine})` : help;
  // Outside code, these would be Markdown's emphasis and links.
  const escaped = meaning.replace(/`[^`]*`|[*[\]]/g, (text) =>
    text.length > 1 ? text : `\\${text}`,
  );
  return `- \`${usage}\`: ${escaped}`;
}

/** A flag that means the same as under an earlier command is only named. */
function sectionOf(spec: NamedCommand, explainedUnder: Map<string, string>): string {
  const flags = Object.entries(flagsOf(spec));
  const [repeated, unexplained] = partition(flags, (flag) => explainedUnder.has(flagLine(flag)));
  const references = [...group(repeated, (flag) => explainedUnder.get(flagLine(flag)) ?? '')].map(
    ([name, same]) =>
      `- As for [${name}](#${name.replace(' ', '-')}): ${same.map(([key]) => `\`${flagName(key)}\``).join(', ')}`,
  );
  for (const flag of unexplained) explainedUnder.set(flagLine(flag), spec.name);
  const usage = [spec.name, usageOf(spec)].join(' ').trim();
  return [
    `## ${spec.name}`,
    `\`${usage}\`: ${spec.summary}.`,
    `\`\`\`sh\ngreenfork ${spec.example}\n\`\`\``,
    [...unexplained.map(flagLine), ...references].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function commandReference(commands: readonly NamedCommand[]): string {
  const explainedUnder = new Map<string, string>();
  const parts = [
    '<!-- Generated from the schemas. Renew it with: npx vitest run cli/surface --update -->',
    '# Commands',
    '`greenfork COMMAND --help` prints the same. Every command also takes these flags:',
    Object.entries(commonFlags).map(flagLine).join('\n'),
    ...commands.map((spec) => sectionOf(spec, explainedUnder)),
  ];
  return `${parts.join('\n\n')}\n`;
}
