/** The commands. Only the one that is asked for is loaded, so that every command starts quickly. */
import type { CommandSpec, NamedCommand } from './command.ts';

/** `dataset list` is the default export of `commands/dataset-list.ts`. */
export const SUMMARIES: Readonly<Record<string, string>> = {
  demo: 'generate, train and evaluate in one go (default scenario: junction)',
  doctor: 'report what is installed, and what each missing part would add',
  generate: 'simulate episodes, and record what each action would have cost',
  worker: 'run the episodes that `generate --distribute` publishes, until Ctrl-C',
  materialize: 'turn the finished episodes in the log into dataset versions',
  sql: 'run a SELECT on a dataset version: SHOW TABLES lists what it can see',
  'dataset list': "list the store's datasets",
  'dataset log': "list a dataset's versions",
  'dataset stats': "summarise a version's labels, rewards and faults",
  dashboard: "serve a page of the store's datasets, rewards, training runs and evaluations",
  report: "write the dashboard's views of a version as one HTML file",
  'dataset tag': 'name a version, which vacuum then keeps; without a tag, list the tags',
  'dataset diff':
    'count the rows that differ: NAME@A NAME@B, NAME A B, or NAME@A against the latest',
  'dataset validate': "check a version's files, schema, ids and invariants, and every tag",
  'dataset dedupe': 'remove the doubles that an earlier release stored, in a new version',
  'dataset compact': 'merge small files, in a new version with the same rows',
  'dataset vacuum': 'delete the files that only old versions without a tag need',
  'dataset copy': 'copy a version, with its scenarios and tags, to another folder or bucket',
  'dataset rebuild': 'make a dataset again from its log, as a new version',
  'dataset trim': 'delete the part of the file log that is materialised',
  'dataset export': "write a version's entries to a file, or to a Hugging Face dataset folder",
  'dataset import': "add a file's entries to a dataset: all of them, or none",
  'dataset relabel':
    "replay a version's episodes into another dataset; what no flag changes stays as it was",
  'dataset snapshot': "write a SUMO state file of the moment of a row's decision",
  verify: "replay rows from their episode's seed and actions, without forking, and compare",
  train: 'teach a language model (SFT, then GRPO) or a compact network to decide',
  grow: 'generate, train a compact network and validate it, round after round, and keep the best',
  evaluate: 'run policies in closed loop on scenarios, or judge them by stored rows',
  'benchmark resco':
    "run policies under the RESCO benchmark's protocol, beside its published delays",
  retime: 'search by simulation for the cycles, splits and offsets of a better fixed plan',
  study: 'compare policies signal by signal, in one HTML file with a map, diagrams and a playback',
  predict: 'answer a state, given as JSON, a file, or on standard input',
  serve: "answer over HTTP, on /decide and on OpenAI's chat route",
  control: 'drive the signals of a SUMO that you have started, over TraCI',
  'model export':
    'write a language model for Hugging Face, PEFT or llama.cpp, or a compact network as ONNX',
  'device list': 'try each device, and say which `auto` takes',
  'device setup': 'make the GPU work, if there is one, and the native device',
  'marl train': "train a scenario's signals as a team of agents, and evaluate it",
  'marl compare':
    'train multi-agent algorithms with equal budgets, and compare them with other controllers',
  'workflow search':
    'search for a readable signal rule, or for a way to solve problems, with a model that learns to write them',
  'workflow run':
    'solve problems with a workflow, and score its answers (for a signal rule, use evaluate)',
  'edge generate': 'record offloading episodes, with what each mode of a task would have led to',
  'edge train': "fit a compact network that picks each task's offloading mode",
  'edge evaluate': 'compare offloading policies on seeds that no dataset holds',
  'scenario list': 'list the bundled scenarios, and those that are or can be fetched',
  'scenario inspect': "show each signal's greens, clearances and limits, and why any is skipped",
  'scenario create':
    'make random networks with demand, or a scenario from OpenStreetMap or CityFlow files',
  'scenario fetch':
    'download scenarios of the RESCO benchmark into the cache, and show their licences',
};

export const GROUPS = {
  scenario: 'look at, make and fetch scenarios',
  dataset: 'look at, check and maintain datasets',
  benchmark: 'compare policies with published results',
  model: 'take a trained model to other tools',
  marl: 'train and compare signals as teams of agents',
  workflow: 'search for small programs with a model that learns to write them',
  edge: 'offload the computing tasks of vehicles: generate, train and evaluate',
  device: 'look at and set up what models run on',
};

export async function commandNamed(name: string): Promise<NamedCommand> {
  const file = (await import(`./commands/${name.replace(' ', '-')}.ts`)) as {
    default: CommandSpec;
  };
  return { ...file.default, name, summary: SUMMARIES[name] ?? '' };
}

export function allCommands(): Promise<NamedCommand[]> {
  return Promise.all(Object.keys(SUMMARIES).map(commandNamed));
}
