/** Each is one token in the usual vocabularies, with the space before it. Digits take two or three. */
export const NUMBER_WORDS: Readonly<Record<number, string>> = {
  0: 'zero',
  1: 'one',
  2: 'two',
  3: 'three',
  4: 'four',
  5: 'five',
  6: 'six',
  7: 'seven',
  8: 'eight',
  9: 'nine',
  10: 'ten',
  11: 'eleven',
  12: 'twelve',
  13: 'thirteen',
  14: 'fourteen',
  15: 'fifteen',
  16: 'sixteen',
  17: 'seventeen',
  18: 'eighteen',
  19: 'nineteen',
  20: 'twenty',
  30: 'thirty',
  40: 'forty',
  50: 'fifty',
  60: 'sixty',
  70: 'seventy',
  80: 'eighty',
  90: 'ninety',
  100: 'hundred',
};

/** Its word also stands for the next few numbers, and later words go by tens. */
export const LAST_EXACT = 20;

/** The word for the nearest number that has one. */
export function inWords(count: number): string {
  return NUMBER_WORDS[count] ?? NUMBER_WORDS[Math.round(count / 10) * 10] ?? 'hundred';
}
