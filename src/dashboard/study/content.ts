// A study's pages, which are the same in its file and on the dashboard.
import { range } from 'es-toolkit';
import type { Study } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import { addressOf, type Parameters } from '../address.ts';
import type { Content, Control, Panel } from '../page.ts';
import { corridorPanels } from './corridors.ts';
import { definitionsPanel, methodPanel } from './definitions.ts';
import type { Stage } from './figures.ts';
import { mapPanel, placedSignals } from './map.ts';
import { approachesPanel, signalsPanel } from './service.ts';
import { sheetPanels } from './sheets.ts';
import { summaryPanels } from './summary.ts';
import { policyName } from './words.ts';

export const STUDY_VIEW = 'study';

/** A study, and the id that its addresses have on the dashboard. A file holds only one, and needs none. */
export interface Subject {
  readonly study: Study;
  readonly id?: string;
}

/** The first option is the default, so that its page has one address. */
function optionAddress({ id }: Subject, option: number, part?: 'panels'): string {
  return addressOf(STUDY_VIEW, { id, option: option > 1 ? String(option) : undefined, part });
}

function stageAddress({ id }: Subject): string {
  return addressOf(STUDY_VIEW, { id, part: 'stage' });
}

function playbackAddress({ id }: Subject, policy: number): string {
  return addressOf(STUDY_VIEW, { id, part: 'playback', policy: String(policy) });
}

/** Places in the study's policies. The baseline is the only option of a study that has no other. */
function optionsOf({ policies }: Study): number[] {
  return policies.length > 1 ? range(1, policies.length) : [0];
}

function playerPanel(subject: Subject): Panel {
  const { policies, seeds } = subject.study;
  // A long run of a large city is not kept to its end, and one policy's may be cut before another's.
  const begin = Math.max(...policies.map(({ playback }) => playback.begin));
  const end = Math.min(...policies.map(({ playback }) => playback.end));
  const interval = Math.max(...policies.map(({ playback }) => playback.interval));
  const coarse =
    interval > 1 ? ` Vehicles glide between places that are up to ${interval} s apart.` : '';
  return {
    id: 'playback',
    title: 'Playback',
    isWide: true,
    columns: [],
    rows: [],
    note: `The same vehicles set out at the same times on both sides, those of seed ${at(seeds, 0)}. People on foot are not shown.${coarse}`,
    figure: {
      kind: 'player',
      begin,
      end,
      stage: stageAddress(subject),
      policies: policies.map((policy, policyIndex) => ({
        label: policyName(policy),
        address: playbackAddress(subject, policyIndex),
      })),
    },
  };
}

function panelsOf(subject: Subject, option: number): Panel[] {
  const { study } = subject;
  const shown = option === 0 ? [0] : [0, option];
  const options = optionsOf(study);
  const control: Control = {
    label: 'Option',
    options: options.map((policyIndex) => ({
      label: policyName(at(study.policies, policyIndex)),
      address: optionAddress(subject, policyIndex),
    })),
    chosen: options.indexOf(option),
  };
  const withChoice = (panel: Panel): Panel => (options.length > 1 ? { ...panel, control } : panel);
  return [
    ...summaryPanels(study),
    withChoice(mapPanel(study, shown, stageAddress(subject))),
    withChoice(signalsPanel(study, shown)),
    withChoice(approachesPanel(study, shown)),
    definitionsPanel(),
    ...corridorPanels(study, shown).map(withChoice),
    ...sheetPanels(study),
    playerPanel(subject),
    methodPanel(study),
  ];
}

function sectionsOf({ corridors, policies }: Study): NonNullable<Content['sections']> {
  const hasSheets = policies.some(({ timingSheets }) => timingSheets.length > 0);
  return [
    { label: 'Map', panel: 'map' },
    { label: 'Signals', panel: 'signals' },
    { label: 'Approaches', panel: 'approaches' },
    ...(corridors.length > 0 ? [{ label: 'Corridors', panel: 'corridor-1' }] : []),
    ...(hasSheets ? [{ label: 'Timing sheets', panel: 'timing-sheets' }] : []),
    { label: 'Playback', panel: 'playback' },
  ];
}

function stageOf(study: Study): Stage {
  const { lanes, junctions } = study.network;
  const signals = placedSignals(study).map((placed, index) => {
    const { id, links } = at(study.signals, index);
    return { ...placed, id, links };
  });
  return { lanes, junctions, signals };
}

/** A page only says where its panels are. They and the playback are attachments, which are fetched once. */
export function studyContent(subject: Subject, parameters: Parameters): Content {
  const { study } = subject;
  const options = optionsOf(study);
  const option =
    options.find((policyIndex) => String(policyIndex) === parameters.option) ?? at(options, 0);
  switch (parameters.part) {
    case 'panels':
      return { attachment: panelsOf(subject, option) };
    case 'stage':
      return { attachment: stageOf(study) };
    case 'playback':
      return { attachment: study.policies[Number(parameters.policy)]?.playback };
    default:
      return { sections: sectionsOf(study), panelsAt: optionAddress(subject, option, 'panels') };
  }
}

/** Every address that `studyContent` leads to. The first is the one to open. */
export function studyAddresses(subject: Subject): string[] {
  const { study } = subject;
  return [
    ...optionsOf(study).flatMap((option) => [
      optionAddress(subject, option),
      optionAddress(subject, option, 'panels'),
    ]),
    stageAddress(subject),
    ...study.policies.map((_, policyIndex) => playbackAddress(subject, policyIndex)),
  ];
}
