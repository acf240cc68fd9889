import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { which } from './conditions.js';
import { writeFiles } from './folders.js';

export const manifest = (name, more = '') =>
  `name = "${name}"\ndescription = "A crate"\nversion = "1.0.0"\nmaintainers = ["a@example.org"]\n` +
  `maintainers-logins = ["a"]\n${more}\n`;

export const pin = (name, path) => `[[depends-on]]\n${name} = "*"\n[[pins]]\n${name} = { path = "${path}" }\n`;

/** A project as `alr init` makes it. */
export const crateGpr = (name, more = '') => `with "config/${name}_config.gpr";
project ${name} is
   for Source_Dirs use ("src", "config");
   for Object_Dir use "obj/" & ${name}_Config.Build_Profile;
   package Compiler is
      for Default_Switches ("Ada") use ${name}_Config.Ada_Compiler_Switches;
   end Compiler;
   ${more}
end ${name};
`;

const SETTINGS = `[toolchain]
assistant = false
[index]
auto_community = false
auto_update = 0
[distribution]
disable_detection = true
`;

/** Alire 2 builds nothing until its index tells it how to know the compiler. */
const SYSTEM_COMPILER = `${manifest('gnat_external').replace(/^version.*/m, '')}
[[external]]
kind = "version-output"
version-command = ["gcc", "-dumpfullversion"]
version-regexp = "([0-9.]+)"
provides = "gnat"
`;

/** Writes settings under `base` with which Alire 1 and 2 need no network, and returns the variables that name them. */
export function offlineAlire(base) {
  const [settings, index] = [join(base, 'alire-settings'), join(base, 'index')];
  writeFiles(index, {
    'index.toml': 'version = "1.2.1"\n',
    'gn/gnat_external/gnat_external-external.toml': SYSTEM_COMPILER,
  });
  writeFiles(settings, {
    'config.toml': SETTINGS,
    'settings.toml': SETTINGS,
    'indexes/local/index.toml': `name = "local"\npriority = 1\nurl = "file://${index}"\n`,
  });
  return { ALR_CONFIG: settings, ALIRE_SETTINGS_DIR: settings };
}

/** Gives a workspace the real Alire, offline. Returns a function that tells whether it was started since the last call. */
export function useAlire(workspace) {
  const log = join(workspace.base, 'alr.log');
  Object.assign(workspace.env, offlineAlire(workspace.base));
  workspace.addTools({ alr: `#!/bin/sh\necho "$*" >> '${log}'\nexec '${which('alr')}' "$@"\n` });
  let seen = 0;
  return () => seen !== (seen = existsSync(log) ? readFileSync(log).length : 0);
}
