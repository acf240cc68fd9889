import { basename, join, parse, resolve } from 'node:path';
import { attribute, objectFolder, type Project } from '../../ada/project.js';
import { TestError } from '../../errors.js';
import type { TestRun } from '../../steps/test-run.js';
import { locateKey } from '../../suite/test-yaml.js';

/** A body's suffix may have several dots, as ".2.ada" has. */
function withoutSuffix(file: string, project: Project): string {
  const [suffix] = ['body', 'implementation'].flatMap((part) => attribute(project, `naming.${part}_suffix(ada)`));
  return suffix && file.endsWith(suffix) ? basename(file, suffix) : parse(file).name;
}

/** Where the build will put the program of `main`, or of the project's only main. */
export function locateMain({ setting }: TestRun, project: Project, main: string | undefined): string {
  const stemOf = (file: string): string => withoutSuffix(file, project).toLowerCase();
  const listed = attribute(project, 'main');
  const chosen = main === undefined ? listed : listed.filter((file) => stemOf(file) === stemOf(main));
  // gprbuild also takes a main that only its command line names.
  const [file, ...others] = listed.length === 0 && main !== undefined ? [main] : chosen;
  if (file === undefined || others.length > 0) {
    throw new TestError(
      `${locateKey(setting.test.yaml, ['main'])}: main: expected one of the mains of ${basename(project.path)} ` +
        `(${listed.join(', ') || 'it lists none'}), but ${main === undefined ? 'the key is missing' : `found "${main}"`}`,
    );
  }
  const [renamed] = [file.toLowerCase(), stemOf(file), `${stemOf(file)}.adb`].flatMap((index) =>
    attribute(project, `builder.executable(${index})`),
  );
  const name = renamed ?? withoutSuffix(file, project);
  const [suffix = ''] = attribute(project, 'builder.executable_suffix');
  const [folder = objectFolder(project)] = attribute(project, 'exec_dir');
  return join(setting.stage.locate(resolve(project.folder, folder)), name.endsWith(suffix) ? name : name + suffix);
}
