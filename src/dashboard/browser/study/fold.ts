import { button, html } from '../dom.ts';

/** The lists that the reader has unfolded, which stay so when their panels are made anew. */
const unfolded = new Set<string>();

/**
 * `whole` with a button that shows those of its `parts`, one for each signal, that come after the first
 * `shown`. Print has them all.
 */
export function folded(
  key: string,
  whole: HTMLElement,
  parts: readonly HTMLElement[],
  shown: number,
): HTMLElement {
  // A button that shows a single part takes that part's room.
  if (parts.length <= shown + 1) return whole;
  for (const part of parts.slice(shown)) part.classList.add('further');
  const show = (): void => {
    const isOpen = unfolded.has(key);
    holder.classList.toggle('folded', !isOpen);
    toggle.textContent = isOpen ? `Show the first ${shown}` : `Show all ${parts.length} signals`;
  };
  const toggle = button('Show all', () => {
    if (!unfolded.delete(key)) unfolded.add(key);
    show();
    if (!unfolded.has(key)) toggle.scrollIntoView({ block: 'nearest' });
  });
  const holder = html('div', { class: 'fold' }, whole, toggle);
  show();
  return holder;
}
