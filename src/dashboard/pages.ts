import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import type { DatasetVersion } from '../store/dataset.ts';
import { addressOf, parseAddress } from './address.ts';
import { withStoreFlags } from './commands.ts';
import type { Content, Page } from './page.ts';
import type { Reader } from './reader.ts';
import { STUDY_VIEW } from './study/content.ts';
import { studyView } from './study/view.ts';
import { agentsView } from './views/agents.ts';
import { datasetsView } from './views/datasets.ts';
import { decisionView } from './views/decision.ts';
import { edgeView } from './views/edge.ts';
import { evaluationView } from './views/evaluation.ts';
import { rewardsView } from './views/rewards.ts';
import { sqlView } from './views/sql.ts';
import { trainingView } from './views/training.ts';
import { workflowsView } from './views/workflows.ts';
import { EmptyState, PageRequest } from './page-request.ts';

interface View {
  readonly name: string;
  readonly title: string;
  build(request: PageRequest): Promise<Content>;
}

/** In the order of the navigation. */
export const VIEWS: readonly View[] = [
  { name: 'datasets', title: 'Datasets', build: datasetsView },
  { name: 'rewards', title: 'Rewards', build: rewardsView },
  { name: 'decision', title: 'Decision', build: decisionView },
  { name: 'training', title: 'Training', build: trainingView },
  { name: 'evaluation', title: 'Evaluation', build: evaluationView },
  { name: STUDY_VIEW, title: 'Study', build: studyView },
  { name: 'agents', title: 'Agents', build: agentsView },
  { name: 'workflows', title: 'Workflows', build: workflowsView },
  { name: 'edge', title: 'Edge', build: edgeView },
  { name: 'sql', title: 'SQL', build: sqlView },
];

/** The page at an address. A failure is shown on it, unless it is part of a report on `pinned`. */
export async function pageAt(
  reader: Reader,
  address: string,
  pinned?: DatasetVersion,
): Promise<Page> {
  const { view: wanted, parameters } = parseAddress(address);
  const chosen = Math.max(
    0,
    VIEWS.findIndex(({ name }) => name === wanted),
  );
  const view = at(VIEWS, chosen);
  const request = new PageRequest(reader, view.name, parameters, pinned);
  let hasFailed = false as boolean;
  const content = await view.build(request).catch((error: unknown): Content => {
    if (error instanceof EmptyState) return error.content;
    if (pinned || !(error instanceof GreenforkError)) throw error;
    hasFailed = true;
    return {
      controls: request.datasetPicker ? [request.datasetPicker] : [],
      notices: [{ tone: 'warning', text: error.message }],
    };
  });
  const { dataset, version } = request.parameters;
  // Only the console reads Greenfork's own datasets, and a subject that failed is not taken along.
  const keepsSubject = !hasFailed && !dataset?.startsWith('_');
  const options = VIEWS.map(({ name, title }) => ({
    label: title,
    address: keepsSubject ? request.to(name) : addressOf(name, {}),
  }));
  const { storeFlags } = reader.dataSource;
  return {
    title: view.title,
    navigation: { label: 'Views', options, chosen },
    context: { storeFlags, pinnedDataset: version === undefined ? undefined : dataset },
    settled: request.settled,
    ...withStoreFlags(content, storeFlags),
  };
}
