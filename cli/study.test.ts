import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate, study } from '../library/index.ts';
import { labelsOf } from '../library/studies/labels.ts';
import { Workspace } from '../library/workspace.ts';
import { STUDIES_DATASET } from '../schemas/studies.ts';
import { DOCUMENT_START } from '../src/dashboard/document.ts';
import { listStudies, readStudy } from '../src/signals/study/stored.ts';
import { launch, runJson } from '../testing/cli.ts';
import { junctionProgram, scenarioWith } from '../testing/fixtures.ts';

test('a study goes on after a stop, has the delays of evaluate, and is kept without paths', async () => {
  const phases = ['Ggr 20', 'yyr 3', 'rrG 12', 'rry 3'];
  const cwd = scenarioWith({ 'b.add.xml': `<additional>${junctionProgram(phases)}</additional>` });
  const store = join(cwd, 'greenfork-store');
  const out = join(cwd, 'study.html');
  const policy = ['fixed', join(cwd, 'b.add.xml'), 'greedy'];
  const options = {
    scenarios: join(cwd, 'a.sumocfg'),
    policy,
    seeds: [1, 2],
    end: 300,
    workers: 1,
  };
  const stopping = new AbortController();
  const stopped = study({
    ...options,
    out,
    store,
    signal: stopping.signal,
    onProgress(event) {
      if (event.type === 'progress' && event.stage === 'study' && event.share > 0.4)
        stopping.abort();
    },
  });
  await expect(stopped).rejects.toThrow(/abort/);
  expect(readdirSync(cwd).filter((name) => !/^[ab]\./.test(name))).toEqual(['greenfork-store']);

  const flags = ['--seeds', '1,2', '--end', '300', '--workers', '1', '--policy', ...policy];
  const command = ['study', 'a.sumocfg', '--out', 'study.html', ...flags];
  const printed = await launch(command, { cwd }).done;
  expect(printed.stderr).toMatch(/[2-5] of 6 runs are already in _studies/);
  expect(printed.stdout).toMatch(/^centre +[A-F] +\d+\.\d/m);
  // It replaces its own file.
  const { id, policies, signals } = await runJson(command, { cwd });
  const summaries = await evaluate({ ...options, store, summary: true });
  expect(policies).toMatchObject(
    summaries.map((one) => ({ policy: one.policy, delay: one.delay.mean })),
  );
  expect(policies[2].saved.all.mean).toBeCloseTo(
    policies[0].personHours.all.mean - policies[2].personHours.all.mean,
  );
  expect(signals).toMatchObject([{ id: 'centre', level: expect.stringMatching(/^[A-F]$/) }]);

  const workspace = new Workspace({ store, log: 'file' });
  const listed = await listStudies(await workspace.open(STUDIES_DATASET));
  expect(listed).toMatchObject([{ id, policies: ['fixed', 'b.add.xml', 'greedy'], seeds: [1, 2] }]);
  const kept = await readStudy(workspace.store.readBlob, id);
  expect(JSON.stringify(kept)).not.toContain(cwd);
  expect(kept.policies.map(({ timingSheets }) => timingSheets[0]?.cycle)).toEqual([
    86,
    38,
    undefined,
  ]);
});

test('by default it compares the own plan, a retimed one, actuated and pretrained', async () => {
  const folder = scenarioWith();
  const out = join(folder, 'study.html');
  const options = { scenarios: folder, seeds: [1], end: 200, runs: 12, workers: 1 };
  const { policies } = await study({ ...options, out, store: join(folder, 'store') });
  expect(policies.map(({ policy, kind }) => `${policy} ${kind}`)).toEqual([
    'fixed own',
    'retimed plan',
    'actuated adaptive',
    'pretrained controller',
  ]);
});

test('bad input is refused before any work', async () => {
  const folder = scenarioWith();
  const store = join(folder, 'store');
  const out = join(folder, 'study.html');
  const report = join(folder, 'report.html');
  writeFileSync(report, DOCUMENT_START);
  const attempt = (options: object) => expect(study({ scenarios: folder, out, store, ...options }));
  await attempt({ out: report }).rejects.toThrow(/exists.*--overwrite/);
  await attempt({ out: folder }).rejects.toThrow(/is a folder/);
  await attempt({ policy: ['retimed', 'absent'] }).rejects.toThrow(/no policy absent/);
  await attempt({ policy: 'fixed', runs: 20 }).rejects.toThrow(/--runs is for the policy retimed/);
  await attempt({ scenarios: [folder, 'corridor'] }).rejects.toThrow(/holds 2 scenarios/);
  expect(readFileSync(report, 'utf8')).toBe(DOCUMENT_START);
  expect(existsSync(store)).toBe(false);
});

test('a study names no folder and no server', () => {
  const server = 'http://127.0.0.1:9/v1#model=/models/a.gguf';
  const names = ['/home/a/best/', '../b/best', server, `/home/a/rule.workflow#policy=${server}`];
  expect(labelsOf(names)).toEqual(['best', 'best (2)', 'server', 'rule.workflow']);
});
