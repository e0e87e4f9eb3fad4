type Child = Node | string | false | null | undefined;
type Attributes = Readonly<Record<string, string | number | false | undefined>>;

function filled<Filled extends Element>(
  element: Filled,
  attributes: Attributes,
  children: Child[],
): Filled {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

/** Strings become text, never markup. Nothing on the page is made in any other way, but by Plot. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(label: string, act: () => void, attributes: Attributes = {}): HTMLElement {
  const element = html('button', { type: 'button', 'data-focus': label, ...attributes }, label);
  element.addEventListener('click', act);
  return element;
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Lays an element out once it is on the page, and again whenever its width changes. */
export function onWidth(element: HTMLElement, layOut: (width: number) => void): void {
  let lastWidth = 0;
  const check = (): void => {
    const width = element.clientWidth;
    if (!element.isConnected) observer.disconnect();
    if (width === 0 || width === lastWidth) return;
    lastWidth = width;
    layOut(width);
  };
  // A layout changes the height, which must not happen within the observer's own turn.
  const observer = new ResizeObserver(() => requestAnimationFrame(check));
  observer.observe(element);
  // By then it is on the page, so a panel that is made anew never shows empty.
  queueMicrotask(check);
}

/** Acts once, when an element is about to be scrolled into view. */
export function whenNear(element: Element, act: () => void): void {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      act();
    },
    { rootMargin: '600px' },
  );
  observer.observe(element);
}

export interface Part {
  readonly key: string;
  /** All that the element is made from. */
  readonly content: unknown;
  make(): HTMLElement;
}

const madeFrom = new WeakMap<Element, { key: string; content: string }>();

/** Puts a new element in an old one's place, with its focus, what was open, and how far its tables were scrolled. */
function replace(old: Element, fresh: Element): void {
  const focus =
    old.contains(document.activeElement) && document.activeElement?.getAttribute('data-focus');
  const offsets = [...old.querySelectorAll('.scroller')].map(
    (scroller) => [scroller.scrollLeft, scroller.scrollTop] as const,
  );
  const wereOpen = [...old.querySelectorAll('details')].map(({ open }) => open);
  fresh
    .querySelectorAll('details')
    .forEach((details, index) => (details.open = wereOpen[index] ?? false));
  old.replaceWith(fresh);
  // After the layouts that `onWidth` has queued, which change how far a table can scroll.
  queueMicrotask(() =>
    fresh
      .querySelectorAll('.scroller')
      .forEach((scroller, index) => scroller.scrollTo(...(offsets[index] ?? [0, 0]))),
  );
  if (!focus) return;
  const candidates = [...fresh.querySelectorAll<HTMLElement>('[data-focus]')];
  const target =
    candidates.find(({ dataset }) => dataset.focus === focus) ??
    candidates.find(({ tagName }) => tagName !== 'A');
  target?.focus({ preventScroll: true });
}

/** Makes a container hold some parts. Those that have not changed are left alone, as the reader has them. */
export function update(container: Element, parts: readonly Part[]): void {
  const keys = new Set(parts.map(({ key }) => key));
  for (const child of [...container.children])
    if (!keys.has(madeFrom.get(child)?.key ?? '')) child.remove();
  parts.forEach((part, index) => {
    const state = { key: part.key, content: JSON.stringify(part.content) };
    let element = [...container.children].find((child) => madeFrom.get(child)?.key === part.key);
    if (!element || madeFrom.get(element)?.content !== state.content) {
      const fresh = part.make();
      madeFrom.set(fresh, state);
      if (element) replace(element, fresh);
      element = fresh;
    }
    if (container.children[index] !== element)
      container.insertBefore(element, container.children[index] ?? null);
  });
}
