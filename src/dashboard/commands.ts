import type { Content } from './page.ts';

/** Code in prose that is a command with arguments. A bare one, as in "with `greenfork sql`", only names it. */
const INLINE_COMMAND = /(?<=`(?:npx )?greenfork [a-z]+ [^`]+)(?=`)/g;

/** Ends each command that a page shows with some flags, so that it runs as it is copied. */
export function withStoreFlags(content: Content, flags: string): Content {
  const inProse = (text: string): string => text.replace(INLINE_COMMAND, () => flags);
  return {
    ...content,
    notices: (content.notices ?? []).map((notice) => ({
      ...notice,
      text: inProse(notice.text),
      commands: (notice.commands ?? []).map((command) => command + flags),
    })),
    panels: (content.panels ?? []).map((panel) =>
      panel.note === undefined ? panel : { ...panel, note: inProse(panel.note) },
    ),
  };
}
