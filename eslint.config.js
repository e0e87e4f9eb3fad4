import js from '@eslint/js';
import { importX } from 'eslint-plugin-import-x';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const everywhere = ['schemas', 'src/base'];
const networks = ['src/learning/settings.ts', 'src/learning/nn'];
const learning = [...networks, 'src/learning/train'];
const sumo = ['src/sumo/scenario', 'src/sumo/simulator'];
const episodes = [...sumo, 'src/signals/control', 'src/signals/episode'];
const models = ['src/store', ...learning, 'src/signals/control', 'src/signals/models'];

/** What each folder may import, besides itself and, unless it is `schemas`, `everywhere`. */
const mayImport = {
  schemas: [],
  'src/base': [],
  'src/storage': [],
  'src/log': ['src/storage'],
  'src/store': ['src/storage'],
  'src/learning/nn': networks,
  'src/learning/train': [...networks, 'src/store'],
  'src/sumo/scenario': sumo,
  'src/sumo/simulator': sumo,
  'src/sumo/making': sumo,
  'src/signals/control': [],
  'src/signals/episode': [...episodes, 'src/sumo/making/districts'],
  'src/signals/models': models,
  'src/signals/own': ['src/signals/control', 'src/sumo/simulator/watchdog.ts'],
  'src/signals/study': [
    'src/store',
    ...episodes,
    'src/signals/timing',
    'src/sumo/making/districts',
  ],
  'src/signals/timing': [...episodes, 'src/sumo/making/districts'],
  'src/signals/transfer': ['src/log', ...models],
  'src/marl': [...episodes, ...learning],
  'src/edge': [...episodes, ...learning],
  'src/workflows': models,
  'src/dashboard': ['src/store', ...sumo, 'src/signals/control', 'src/signals/study'],
  producers: ['src'],
  consumers: ['src'],
  library: ['src', 'producers', 'consumers'],
  infra: [...sumo, ...networks],
  cli: ['library', 'infra'],
};

const zones = Object.entries(mayImport).map(([folder, allowed]) => ({
  target: folder,
  from: '.',
  except: [
    ...new Set([folder, 'node_modules', ...allowed, ...(folder === 'schemas' ? [] : everywhere)]),
  ],
  message: 'Imports run one way: see CONTRIBUTING.md.',
}));

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: { process: 'readonly', URL: 'readonly' } } },
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    plugins: { 'import-x': importX },
    settings: { 'import-x/extensions': ['.ts'] },
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones, basePath: import.meta.dirname }],
      'import-x/no-cycle': ['error', { ignoreExternal: true, includeTypes: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      'no-restricted-properties': [
        'error',
        { object: 'tf', property: 'oneHot', message: 'It is wrong for float32 on wasm.' },
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: 'CallExpression[callee.property.name="gather"][arguments.length>3]',
          message: 'gather with batchDims is wrong on wasm.',
        },
        {
          selector: 'MemberExpression[object.name="Math"][property.name="random"]',
          message: 'Use seededRandom, so that results can be reproduced.',
        },
        {
          selector: 'SpreadElement > :matches(ObjectExpression, ArrayExpression)',
          message: 'Write the members themselves, without a spread around them.',
        },
        {
          selector: 'VariableDeclarator[id.type="ArrayPattern"] > ArrayExpression.init',
          message: 'Declare each variable in a statement of its own.',
        },
        {
          selector: 'AssignmentExpression[left.type="ArrayPattern"] > ArrayExpression.right',
          message: 'Assign each variable in a statement of its own.',
        },
      ],
    },
  },
  {
    files: ['**/*.test.ts', 'testing/**/*.ts'],
    extends: [tseslint.configs.disableTypeChecked],
    rules: {
      'import-x/no-restricted-paths': 'off',
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
);
