import type { Console, ConsoleResult } from '../page.ts';
import { button, html } from './dom.ts';
import { amendAddress, currentAddress } from './location.ts';
import { runQuery } from './source.ts';
import { MOST_ROWS_SHOWN, saveCsv, tableOf } from './table.ts';
import { dropDown, noticeBox } from './widgets.ts';

function summaryOf({ rows, query }: ConsoleResult, seconds: number): string {
  const count = `${rows.length.toLocaleString('en')} ${rows.length === 1 ? 'row' : 'rows'}`;
  const shown =
    rows.length > MOST_ROWS_SHOWN
      ? ` The table shows ${MOST_ROWS_SHOWN}, and the CSV has them all.`
      : '';
  return `${count} from ${query?.datasets.join() ?? ''} in ${seconds.toFixed(2)} s.${shown}`;
}

/** By its examples, and so by the kind of dataset, what was last in a console. */
const drafts = new Map<string, string>();

/**
 * It starts with the query in the address, or else the last draft. `dataset` is asked at each run,
 * so that a growing dataset does not reset the editor.
 */
export function consoleOf({ examples }: Console, dataset: () => string): HTMLElement {
  const kind = JSON.stringify(examples);
  const known = currentAddress().parameters.query ?? drafts.get(kind);
  const sql = known ?? examples[0]?.sql ?? '';
  const editor = html('textarea', { rows: 9, spellcheck: 'false', 'aria-label': 'Query' }, sql);
  const status = html('p', { role: 'status', class: 'note' });
  const output = html('div');
  const actions = html('div', { class: 'actions' });
  let running: AbortController | undefined;

  /** For a reload and for Back. Browsers limit how often an address may change, so not at each key. */
  function keepQuery(): void {
    drafts.set(kind, editor.value);
    amendAddress({ query: editor.value });
  }

  /** A failure is of the text that was run, and says nothing of the next. */
  function onEdit(): void {
    drafts.set(kind, editor.value);
    output.querySelector('[role=alert]')?.remove();
  }

  async function run(): Promise<void> {
    keepQuery();
    running?.abort();
    const controller = (running = new AbortController());
    const began = performance.now();
    status.textContent = 'Running…';
    output.replaceChildren();
    try {
      const result = await runQuery(dataset(), editor.value, controller.signal);
      if (running !== controller) return;
      status.textContent = summaryOf(result, (performance.now() - began) / 1000);
      if (result.warning) output.append(noticeBox({ tone: 'warning', text: result.warning }));
      output.append(
        tableOf('Result', result, { isExact: true }),
        html(
          'div',
          { class: 'actions' },
          button('Download CSV', () => saveCsv('result', result)),
        ),
      );
    } catch (error) {
      if (running !== controller) return;
      status.textContent = controller.signal.aborted ? 'Cancelled.' : '';
      if (!controller.signal.aborted)
        output.append(
          html('pre', { class: 'notice warning', role: 'alert' }, (error as Error).message),
        );
    }
  }

  if (known !== undefined) keepQuery();
  editor.addEventListener('input', onEdit);
  actions.append(
    button('Run', () => void run(), { class: 'primary' }),
    button('Cancel', () => running?.abort()),
    html('span', { class: 'note' }, 'One SELECT, in DuckDB’s dialect. Ctrl+Enter runs it.'),
  );
  const titles = ['Choose…', ...examples.map(({ title }) => title)];
  const chosen = 1 + examples.findIndex((example) => example.sql === sql);
  const chooser = dropDown('Example', titles, chosen, (index) => {
    editor.value = examples[index - 1]?.sql ?? editor.value;
    onEdit();
    keepQuery();
  });
  const heading = html('div', { class: 'heading' }, html('h2', {}, 'Console'), chooser);
  const section = html(
    'section',
    { class: 'panel wide', id: 'console' },
    heading,
    editor,
    actions,
    status,
    output,
  );
  section.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void run();
  });
  return section;
}
