import js from '@eslint/js';
import { importX } from 'eslint-plugin-import-x';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const everywhere = ['schemas', 'src/base'];
const source = [
  ...['log', 'store', 'sumo', 'signals', 'nn'],
  ...['episode', 'train', 'policies', 'transfer'],
  ...['scenarios', 'serving', 'dashboard', 'marl', 'edge', 'workflows'],
].map((folder) => `src/${folder}`);

/** What each folder may import, besides itself and, unless it is `schemas`, `everywhere`. */
const mayImport = {
  schemas: [],
  'src/base': [],
  'src/log': [],
  'src/store': [],
  'src/sumo': [],
  'src/signals': [],
  'src/nn': [],
  'src/scenarios': ['src/sumo'],
  'src/episode': ['src/sumo', 'src/signals'],
  'src/train': ['src/nn', 'src/store'],
  'src/policies': ['src/nn', 'src/store', 'src/train', 'src/signals'],
  'src/serving': ['src/nn', 'src/signals', 'src/policies'],
  'src/marl': ['src/sumo', 'src/signals', 'src/episode', 'src/nn', 'src/train'],
  'src/edge': ['src/sumo', 'src/episode', 'src/nn', 'src/train'],
  'src/workflows': ['src/store', 'src/signals', 'src/nn', 'src/train', 'src/policies'],
  'src/dashboard': ['src/store', 'src/sumo', 'src/signals'],
  'src/transfer': ['src/log', 'src/store', 'src/signals', 'src/nn', 'src/train', 'src/policies'],
  producers: source,
  consumers: source,
  library: [...source, 'producers', 'consumers'],
  infra: ['src/sumo', 'src/nn'],
  cli: [...source, 'producers', 'consumers', 'library', 'infra'],
};

const zones = Object.entries(mayImport).map(([folder, allowed]) => ({
  target: folder,
  from: '.',
  except: [
    ...new Set([folder, 'node_modules', ...allowed, ...(folder === 'schemas' ? [] : everywhere)]),
  ],
  message: 'Imports run one way: see docs/architecture.md.',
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
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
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
