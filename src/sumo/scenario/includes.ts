import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { parseScenarioFile, parseToChange, type ScenarioFile } from './scenario-file.ts';
import { formatXml, MAX_XML_BYTES, withAttributes, type XmlElement } from './xml.ts';

const MAX_CHAIN = 16;
const MAX_INCLUDES = 1000;

/** Finds every file in which `fileReadBy` can find something, without parsing it. */
export const MAY_READ_FILE = /<(include|variableSpeedSign|calibrator)\b/;

/** The name of the other file that SUMO reads for an element. It ignores a rerouter's `file`. */
export function fileReadBy({ name, attributes }: XmlElement): string | undefined {
  if (name === 'include') return attributes.href;
  const takesFile = name === 'variableSpeedSign' || name === 'calibrator';
  return takesFile && attributes.file ? attributes.file : undefined;
}

/** A root such as `<routes>` only holds the rest. SUMO also reads one such as `<vType id="car">`. */
function isWrapper({ name, attributes }: XmlElement): boolean {
  return (
    name === 'net' || Object.keys(attributes).every((key) => /^(xmlns|xsi:|version$)/.test(key))
  );
}

/** A file with the content of all that it reads put in place, so that it stands alone. */
export function withIncludes(file: ScenarioFile): ScenarioFile {
  const total = { files: 0, bytes: 0 };
  const refuse = (why: string): never => {
    throw new GreenforkError('bad-scenario', why);
  };
  const read = (name: string, chain: readonly string[]): XmlElement[] => {
    const reader = chain.at(-1) ?? file.path;
    const path = resolve(dirname(reader), name);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile())
      return refuse(`${reader} reads ${path}, which is not a file. Correct the name.`);
    if (chain.includes(path)) {
      refuse(`${path} includes itself: ${[...chain, path].join(' > ')}. Break the circle.`);
    }
    const checkSize = (bytes: number): void => {
      if (chain.length <= MAX_CHAIN && total.files < MAX_INCLUDES && bytes <= MAX_XML_BYTES) return;
      refuse(
        `${file.path} includes too much. The limits are ${MAX_INCLUDES} files, ${MAX_CHAIN} levels and ${MAX_XML_BYTES / 2 ** 20} MiB. Join its files, or cut the scenario down.`,
      );
    };
    checkSize(total.bytes + found.size);
    const root = parseScenarioFile({ ...file, path, bytes: readFileSync(path) });
    // The file may have been gzipped.
    total.bytes += formatXml(root).length;
    checkSize(total.bytes);
    total.files += 1;
    return (isWrapper(root) ? root.children : [root]).flatMap((e) => inline(e, [...chain, path]));
  };
  const inline = (element: XmlElement, chain: readonly string[]): XmlElement[] => {
    const name = fileReadBy(element);
    const children = element.children.flatMap((child) => inline(child, chain));
    if (name === undefined) return [{ ...element, children }];
    const content = read(name, chain);
    if (element.name === 'include') return content;
    // Such a file may repeat the element that reads it around its steps or flows.
    const inner = content.flatMap((e) =>
      e.name === element.name || e.name === 'vss' ? e.children : e,
    );
    return [{ ...withAttributes(element, { file: undefined }), children: [...inner, ...children] }];
  };
  const root = parseToChange(file, MAY_READ_FILE);
  if (!root) return file;
  const children = root.children.flatMap((child) => inline(child, [file.path]));
  return total.files === 0
    ? file
    : { ...file, bytes: Buffer.from(formatXml({ ...root, children })) };
}
