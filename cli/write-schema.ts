// A step of the build: the JSON Schema of configuration files, from the commands' own flags.
import { writeFileSync } from 'node:fs';
import { allCommands } from './catalogue.ts';
import { configurationSchema } from './configuration.ts';
import { packagePath } from '../src/base/paths.ts';

writeFileSync(
  packagePath('dist', 'config.schema.json'),
  JSON.stringify(configurationSchema(await allCommands()), null, 2),
);
