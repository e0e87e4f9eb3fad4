import type { Console, ConsoleResult } from '../page.ts';
import { button, html } from './dom.ts';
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

/** `dataset` is asked at each run, so that a growing dataset does not reset the editor. */
export function consoleOf({ sql, examples }: Console, dataset: () => string): HTMLElement {
  const editor = html('textarea', { rows: 9, spellcheck: 'false', 'aria-label': 'Query' }, sql);
  const status = html('p', { role: 'status', class: 'note' });
  const output = html('div');
  const actions = html('div', { class: 'actions' });
  let running: AbortController | undefined;

  async function run(): Promise<void> {
    running?.abort();
    const own = (running = new AbortController());
    const began = performance.now();
    status.textContent = 'Running…';
    output.replaceChildren();
    try {
      const result = await runQuery(dataset(), editor.value, own.signal);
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
      if (running !== own) return;
      status.textContent = own.signal.aborted ? 'Cancelled.' : '';
      if (!own.signal.aborted)
        output.append(
          html('pre', { class: 'notice warning', role: 'alert' }, (error as Error).message),
        );
    }
  }

  editor.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) void run();
  });
  actions.append(
    button('Run', () => void run(), { class: 'primary' }),
    button('Cancel', () => running?.abort()),
    html('span', { class: 'note' }, 'One SELECT, in DuckDB’s dialect. Ctrl+Enter runs it.'),
  );
  const titles = ['Choose…', ...examples.map(({ title }) => title)];
  const chosen = 1 + examples.findIndex((example) => example.sql === sql);
  const chooser = dropDown('Example', titles, chosen, (index) => {
    editor.value = examples[index - 1]?.sql ?? editor.value;
  });
  const heading = html('div', { class: 'heading' }, html('h2', {}, 'Console'), chooser);
  return html(
    'section',
    { class: 'panel wide', id: 'console' },
    heading,
    editor,
    actions,
    status,
    output,
  );
}
