import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agreeing, choicesOf, heldOutSituations } from '../bench/gguf/agreement.ts';
import { openModel } from '../library/index.ts';
import { Workspace } from '../library/workspace.ts';
import { sha256 } from '../src/base/hash.ts';
import { openCheckpoint } from '../src/learning/nn/files/checkpoint.ts';
import { filesInFolder } from '../src/learning/nn/files/model-files.ts';
import { promptOf } from '../src/signals/control/prompt.ts';
import { chatting } from '../src/signals/models/chat.ts';
import { taskOfCard, viewToDrive } from '../src/signals/models/signal-model.ts';
import { bareMachine, groupEnds, launch, refusal, until } from '../testing/cli.ts';
import { configuration, scenarioWith } from '../testing/fixtures.ts';
import { comparedWithLlamaCpp, inLlamaCpp } from '../testing/llama-cpp.ts';
import { folderWith, randomModelFiles } from '../testing/models.ts';
import { base, cwd, json, prompts, tuning, words } from '../testing/tuned-models.ts';

test('train says where it runs, and writes an adapter beside its card', () => {
  expect(tuning.stderr).toMatch(/on wasm \(one CPU core\)/);
  expect(readdirSync(join(cwd, 'tuned')).sort()).toEqual(
    words('adapter_config.json adapter_model.safetensors greenfork.json sft teacher'),
  );
});

test('a stream and the library answer alike, and a bad line keeps its place', async () => {
  const input = `\ufeff${[prompts[0], '{"phase":', '', prompts[1], prompts[2]].join('\r\n')}`;
  const { status, stdout } = await launch(words('predict tiny --stream --json'), { cwd, input })
    .done;
  const model = await openModel(join(cwd, 'tiny'));
  const answers = await Promise.all(prompts.map((prompt) => model.decide(JSON.parse(prompt))));
  await expect(model.decide('{}')).rejects.toMatchObject({ code: 'bad-state' });
  await model.close();
  expect(answers[0]).toMatchObject({ format: 'strict' });
  expect([
    status,
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ]).toEqual([
    1,
    [answers[0], { error: expect.stringMatching(/^Line 2: /) }, answers[1], answers[2]],
  ]);
});

test('a served model drives as its folder does, and an outage stops the run', async () => {
  const server = launch(words('serve tiny --port 0 --json'), { cwd });
  onTestFinished(() => groupEnds(server.pid));
  await until(() => server.stdout().includes('\n'), 'it listens');
  const { url } = JSON.parse(server.stdout());
  const scenario = scenarioWith({ 'a.sumocfg': configuration('<end value="200"/>') });
  const evaluate = ['evaluate', scenario, '--seeds', '101', '--policy'];
  const [own, served] = await json(...evaluate, 'tiny', `${url}/v1`).finally(() =>
    process.kill(server.pid, 'SIGINT'),
  );
  expect(url).toMatch(/^http:\/\/127.0.0.1:/);
  expect(own.answers.strict).toBeGreaterThan(10);
  expect(served).toMatchObject({ delay: own.delay, answers: own.answers });
  await server.done;
  expect(await refusal([...evaluate, `${url}#model=tiny&retries=1`], { cwd })).toMatch(
    /failed after 2 tries: ECONNREFUSED. Start it/,
  );
});

test('tiny, exported as GGUF, reads and decides in llama.cpp as it does here', async () => {
  const tiny = join(cwd, 'tiny');
  const task = await taskOfCard(tiny);
  const view = viewToDrive({ name: tiny, task }, 'cycle');
  const workspace = new Workspace({ store: join(cwd, 'greenfork-store'), log: 'file' });
  onTestFinished(() => workspace.close());
  const situations = await heldOutSituations(await workspace.openDecisions('d'), 'cycle', 100);
  const chats = situations.map(({ observation }) =>
    chatting(view, task.template)(promptOf(observation, view)),
  );
  // Its tokenizer rewrites large numbers, which llama.cpp cannot do.
  const numbers = { role: 'user', content: '7, 05, 100, 101, 999, 0.025, -2500' } as const;
  chats.push([chats[0]![0]!, numbers]);
  await inLlamaCpp(tiny, 'f16', async (origin, exported) => {
    const results = await comparedWithLlamaCpp(origin, tiny, chats);
    const { architecture, tokenizer } = openCheckpoint(filesInFolder(tiny));
    const [large] = tokenizer.encode('2500');
    for (const { ours, theirs, gap, compared } of results) {
      expect(theirs.map((token) => (token < architecture.vocabulary ? token : large))).toEqual(
        ours,
      );
      expect(compared).toBeGreaterThan(9);
      expect(gap).toBeLessThan(0.03);
    }
    const choicesBy = async (name: string) =>
      choicesOf(await workspace.policies.named(name, 'cycle'), situations);
    const served = await choicesBy(`${origin}#prompt=${exported}`);
    expect(situations.length).toBeGreaterThan(5);
    expect(agreeing(await choicesBy(tiny), served) / situations.length).toBeGreaterThanOrEqual(
      0.99,
    );
    expect(readdirSync(exported).sort()).toEqual(
      words('Modelfile README.md greenfork.json model.gguf'),
    );
    expect(readFileSync(join(exported, 'Modelfile'), 'utf8')).toContain(
      `SYSTEM """${chats[0]![0]!.content}"""`,
    );
    expect(await refusal(['predict', exported, '{}'])).toMatch(/holds a GGUF file. Run it with/);
  });
});

test('training goes on from a tuned model with its template, and without random answers', async () => {
  const further = '--model tuned --out further --teacher none --steps 1 --batch-size 2';
  await json(...words(`train d@0 ${further}`));
  const [before, start] = ['tuned', 'further/sft'].map((folder) => ({
    template: JSON.parse(readFileSync(join(cwd, folder, 'greenfork.json'), 'utf8')).task.template,
    weights: sha256(readFileSync(join(cwd, folder, 'adapter_model.safetensors'))),
  }));
  expect(start).toEqual(before);
});

describe('bad input names its cause', () => {
  test.for<[string, RegExp]>([
    ['train d --out x --lora-rank 4', /--lora-rank is for a pretrained language model/],
    ['model export tiny --out x --format adapter', /has no adapter/],
    ['model export tiny --out x --dtype q8_0', /q8_0 is for llama.cpp.*--format gguf/],
    [
      'train d --out x --model tuned --view timed --teacher none',
      /trained on another prompt, of the view full@1/,
    ],
    ['predict short.jinja {}', /short.jinja is a file, and a model is a folder/],
    [`model export tuned --out ${base} --overwrite`, /holds tuned or its base/],
    ['model export tiny --out tuned --overwrite', /tuned/],
  ])('%s', async ([line, message]) => {
    expect(await refusal(words(line), { cwd })).toMatch(message);
    expect(readdirSync(join(cwd, 'tuned'))).toContain('adapter_config.json');
  });

  test('a device that is asked for and does not work is not replaced', async () => {
    const env = { GREENFORK_WEBGPU: 'backend=vulkan', VK_ICD_FILENAMES: join(cwd, 'none.json') };
    expect(
      await refusal(['predict', 'tiny', prompts[0]!, '--device', 'webgpu'], { cwd, env }),
    ).toMatch(/The device webgpu does not work here/);
  });

  test('an NVIDIA GPU that Vulkan does not reach is named, with the cure', async () => {
    const machine = bareMachine({ 'nvidia-smi': 'echo "Tesla T4, 15000"' });
    const env = { ...machine.env, VK_ICD_FILENAMES: join(cwd, 'none.json') };
    const cause =
      /the Tesla T4 is reached through Vulkan, which (lacks lib.*device setup|finds no driver.*VK_DRIVER_FILES)/;
    const large = folderWith(randomModelFiles());
    const [asked, auto, doctor] = await Promise.all([
      refusal(['predict', 'tiny', prompts[0]!, '--device', 'webgpu'], { cwd, env }),
      launch(['predict', large, prompts[0]!], { cwd, env }).done,
      launch(['doctor'], { cwd, env }).done,
    ]);
    expect(asked).toMatch(cause);
    expect(auto.stderr).toMatch(/runs on wasm \(one CPU core, not the GPU: /);
    expect(auto.stderr).toMatch(cause);
    expect(doctor.stdout).toMatch(new RegExp(`missing GPU +${cause.source}`));
  });
});
