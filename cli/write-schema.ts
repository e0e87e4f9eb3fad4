// A step of the build: the JSON Schema of configuration files, from the commands' own flags.
import { writeFileSync } from 'node:fs';
import { COMMANDS } from './catalogue.ts';
import { configurationSchema } from './configuration.ts';
import { packagePath } from '../src/base/paths.ts';

writeFileSync(
  packagePath('dist', 'config.schema.json'),
  JSON.stringify(configurationSchema(COMMANDS), null, 2),
);
