import { describe, expect, test } from 'vitest';
import { fileWith } from '../../testing/fixtures.ts';
import { decodeText } from './text.ts';
import { readUserLines, readUserText } from './user-input.ts';

const WINDOWS_ONLY: Record<string, string> = { '€': '\x80', '“': '\x93', '”': '\x94' };

const ENCODERS = {
  'UTF-8': (text: string) => Buffer.from(text),
  'UTF-8 with a mark': (text: string) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Windows-1252': (text: string) =>
    Buffer.from(
      text.replace(/[€“”]/g, (character) => WINDOWS_ONLY[character]!),
      'latin1',
    ),
};

describe.for(Object.entries(ENCODERS))('%s', ([, encode]) => {
  test.for(['', 'é', '20 °C', '“Köln”, 5 €\r\n'])('%j is read as it was written', async (text) => {
    expect(await readUserText(fileWith('a.txt', encode(text)))).toBe(text);
  });

  test('lines keep their text and numbers across the chunks of a stream', async () => {
    const long = 'é'.repeat(100_001);
    const path = fileWith('a.txt', encode(`plain\r\n\r\n${long}\n5 €`));
    const lines = [];
    for await (const line of readUserLines(path)) lines.push(line);
    expect(lines).toEqual([
      { line: 'plain', number: 1 },
      { line: long, number: 3 },
      { line: '5 €', number: 4 },
    ]);
  });
});

test('an XML declaration names the encoding', () => {
  const declaration = '<?xml version="1.0" encoding="ISO-8859-2"?>';
  const bytes = Buffer.from(`${declaration}<a id="\xa3\xf3d\xbc"/>`, 'latin1');
  expect(decodeText(bytes)).toBe(`${declaration}<a id="Łódź"/>`);
});

test('a binary file is refused by its name', async () => {
  const path = fileWith('a.xlsx', Buffer.from('PK\x03\x04\x14\0\x06\0\xe9', 'latin1'));
  await expect(readUserText(path)).rejects.toMatchObject({
    code: 'bad-option',
    message: expect.stringContaining('a.xlsx, line 1: this is not text'),
  });
});
