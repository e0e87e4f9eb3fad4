import { isEqual, pick, uniq } from 'es-toolkit';
import type { ImportedRow } from '../../../schemas/imports.ts';
import { InputError } from '../../base/text-file.ts';
import { freeView } from '../control/free-view.ts';
import { importedPrompt, stateIn } from '../control/imported-prompt.ts';
import { DELAY_KEYS, type ImportedLabels, importedLabelsOf } from './imported-labels.ts';
import { originColumns, withOriginColumns } from './imported-origin.ts';
import { type RawEntry, readField } from './source.ts';
import {
  isBlank,
  readId,
  readMetadata,
  readPromptText,
  readQueue,
  readStateFile,
} from './values.ts';

type PromptColumns = Pick<ImportedRow, 'prompt' | 'view' | 'phase'>;

/** The answers of `free` rules are the greens that the state lists, so no other text will do. */
function freePrompt(text: string, { outcomes = [] }: ImportedLabels): PromptColumns {
  const state = stateIn(text, freeView);
  if (state && isEqual(freeView.actionsIn(state), uniq(outcomes.map(({ action }) => action))))
    return { prompt: JSON.stringify(state), view: freeView.name, phase: state.current };
  throw new InputError(
    `is not a ${freeView.name} state with the greens that the outcomes name. Export the dataset again.`,
  );
}

/** `undefined` for an entry that says that it has no labels. */
export function importedRowOf(entry: RawEntry): ImportedRow | undefined {
  const id = readField(entry, 'id', readId);
  const given = withOriginColumns(entry, readField(entry, 'metadata', readMetadata));
  const labels = importedLabelsOf(entry, given);
  if (!labels) return undefined;
  // An entry has no columns for delays, so an export finds them in the metadata.
  const metadata = { ...given, ...(labels.horizon !== undefined && pick(labels, DELAY_KEYS)) };
  const promptField = isBlank(entry.values.stored_prompt) ? 'prompt' : 'stored_prompt';
  const prompt = readField(entry, promptField, (value) => {
    const text = readPromptText(value);
    return labels.rules === 'free' ? freePrompt(text, labels) : importedPrompt(text);
  });
  return {
    id,
    ...originColumns(entry, metadata),
    ...prompt,
    state_file: readField(entry, 'state_file', readStateFile),
    queue_current: readField(entry, 'queue_current', readQueue),
    ...labels,
    metadata: Object.keys(metadata).length > 0 ? JSON.stringify(metadata) : null,
  };
}
