// A gnatcov that knows only the sample library and its clients, and plays back what a real release reported on them.
// It refuses what the real one refuses, wherever nx-ada could get it wrong.
//   node played-gnatcov.js RELEASE REPORTS_FOLDER ARGUMENT...
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join, parse, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const [release, reports, command, ...args] = process.argv.slice(2);
const sample = join(import.meta.dirname, '../fixtures/gnatcov-23/sample');
const ADA_VERSIONS = ['1983', '1995', '2005', '2012', ...(release === '23' ? [] : ['2022'])];
const [STRING, STRINGS, FLAG] = [{ type: 'string' }, { type: 'string', multiple: true }, { type: 'boolean' }];

const read = (path) => readFileSync(path, 'utf8');
const fingerprint = (...texts) => createHash('sha1').update(texts.join()).digest('hex');

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

function refuse(message) {
  console.error(`gnatcov: ${message}`);
  process.exit(1);
}

function findProject(name, ...near) {
  const folders = [...near, ...(process.env.GPR_PROJECT_PATH ?? '').split(delimiter)];
  const path = folders.map((folder) => resolve(folder, name.replace(/(\.gpr)?$/, '.gpr'))).find(existsSync);
  if (!path) refuse(`cannot load the project ${name}`);
  const setting = (pattern) => pattern.exec(read(path))?.[1];
  const objects = resolve(dirname(path), setting(/Object_Dir use "(.+?)"/) ?? '.');
  const own = setting(/project (\w+) is/).toLowerCase();
  return { name: own, folder: dirname(path), objects, output: join(objects, `${own}-gnatcov-instr`), setting };
}

/** Writes a SID file and a package of counters for each unit, and returns the packages' names. */
function instrumentLibrary({ folder, objects, output }, level) {
  const sources = readdirSync(join(folder, 'src')).map((name) => join(folder, 'src', name));
  const other = sources.find((path) => read(path) !== read(join(sample, 'lib/src', basename(path))));
  if (other) refuse(`there is no recording of ${other}`);
  return [...new Set(sources.map((path) => parse(path).name))].map((unit) => {
    const files = sources.filter((path) => parse(path).name === unit);
    const entry = `${unit} ${fingerprint(level, ...files.map(read))}`;
    write(join(objects, `${unit}.sid`), JSON.stringify({ entry, level, files }));
    for (const path of files) write(join(output, basename(path)), read(path));
    const counters = `package Gcvrt_${unit} is\n   Line : constant String := "${entry}";\nend Gcvrt_${unit};\n`;
    write(join(output, `gcvrt_${unit}.ads`), counters);
    return `Gcvrt_${unit}`;
  });
}

/** The trace names the client, then each unit that was instrumented with it. */
function instrumentMain({ folder, output, setting }, counters, prefix) {
  const name = setting(/Main use \("(.+?)"/);
  const text = read(join(folder, name));
  const isIdle = /begin\s+null;\s+end/.test(text);
  const client = isIdle ? 'idle' : ['t1', 't2', 't3'].find((each) => read(join(sample, each, 'test.adb')) === text);
  write(join(output, name), `with Gcvrt_Dump; ${text}`);
  write(join(output, 'gcvrt_dump.ads'), 'package Gcvrt_Dump with Elaborate_Body is\nend Gcvrt_Dump;\n');
  const body = `
    with Ada.Environment_Variables; with Ada.Text_IO; use Ada.Text_IO;
    ${counters.map((each) => `with ${each};`).join(' ')}
    package body Gcvrt_Dump is
       Trace : File_Type;
    begin
       Create (Trace, Name => Ada.Environment_Variables.Value ("GNATCOV_TRACE_FILE") & "${prefix}-1.srctrace");
       Put_Line (Trace, "${client}");
       ${counters.map((each) => `Put_Line (Trace, ${each}.Line);`).join(' ')}
       Close (Trace);
    end Gcvrt_Dump;`;
  write(join(output, 'gcvrt_dump.adb'), body);
}

function instrument() {
  const options = {
    ...{ P: STRING, level: STRING, ada: STRING, projects: STRINGS },
    ...{ 'no-subprojects': FLAG, 'dump-filename-prefix': STRING, help: FLAG },
  };
  const { values } = parseArgs({ args, options });
  if (values.help) return console.log(`--ada=${ADA_VERSIONS.join('|')}`);
  if (values.ada && !ADA_VERSIONS.includes(values.ada)) refuse(`Bad Ada language version: ${values.ada}`);
  findProject('gnatcov_rts');
  const root = findProject(values.P, '.');
  const library = findProject(root.setting(/^with "(.+?)"/), root.folder);
  if (values.projects.join() !== library.name) refuse(`the project ${values.projects} is not in the tree`);
  for (const { output } of [root, library]) rmSync(output, { recursive: true, force: true });
  instrumentMain(root, instrumentLibrary(library, values.level), values['dump-filename-prefix']);
}

/** The recording of these clients together. t3 does nothing that t2 does not, and the idle program nothing at all. */
function recordingOf(level, clients) {
  const names = ['t1', 't2', 't3'].filter(
    (name) => clients.includes(name) && !(name === 't3' && clients.includes('t2')),
  );
  const folder = join(reports, level, names.join('+') || 't1');
  const unrun = (xml) =>
    xml
      .replaceAll(/(<(?:statement|decision) [^>]*coverage=")[+!]/g, '$1-')
      .replaceAll(/(<condition [^>]*coverage=")[+-]/g, '$1.')
      .replaceAll(/<message [^>]*>/g, '');
  const play = (name) => (names.length > 0 ? read(join(folder, name)) : unrun(read(join(folder, name))));
  return { play, has: (name) => existsSync(join(folder, name)) };
}

function coverage() {
  const options = { level: STRING, annotate: STRING, 'output-dir': STRING, sid: STRING, 'source-search': STRING };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const listed = (argument) => read(argument.slice(1)).split('\n').filter(Boolean);
  const misnamed = release !== '23' && listed(values.sid).find((path) => !path.endsWith('.sid'));
  if (misnamed) refuse(`the name of the SID file ${misnamed} must end in .sid`);
  const sids = listed(values.sid).map((path) => JSON.parse(read(path)));
  const traces = positionals.flatMap(listed).map((path) => read(path).trim().split('\n'));
  if (traces.length === 0) refuse('no trace was given');
  if (values.annotate !== 'xml') refuse(`there is no recording of ${values.annotate}`);
  if (sids.some(({ level }) => level !== values.level)) refuse('the SID files are of another level');

  const output = values['output-dir'];
  const clientsWith = (entry) => traces.flatMap((lines) => (lines.includes(entry) ? lines[0] : []));
  const [summaries, includes] = [[], []];
  for (const { entry, files } of sids) {
    const [unit] = entry.split(' ');
    if (traces.flat().some((line) => line.startsWith(`${unit} `) && line !== entry))
      console.error(`warning: traces for ${unit} are inconsistent with its SID file`);
    const { play, has } = recordingOf(values.level, clientsWith(entry));
    for (const path of files.filter((each) => has(`${basename(each)}.xml`))) {
      const name = basename(path);
      summaries.push(new RegExp(`<file name="[^"]*${name}">.*?</file>`, 's').exec(play('index.xml'))[0]);
      // A source that cannot be found is left out, and the status is still 0.
      if (![path, join(values['source-search'] ?? '.', name)].some(existsSync)) continue;
      write(join(output, `${name}.xml`), play(`${name}.xml`));
      includes.push(`<xi:include parse="xml" href="${name}.xml"/>`);
    }
  }
  const parts = `<coverage_summary>${summaries.join('')}</coverage_summary><sources>${includes.join('')}</sources>`;
  write(join(output, 'index.xml'), `<document><coverage_report>${parts}</coverage_report></document>`);
}

function setup() {
  const { prefix } = parseArgs({ args, options: { prefix: STRING } }).values;
  write(join(prefix, 'share/gpr/gnatcov_rts.gpr'), 'abstract project Gnatcov_Rts is\nend Gnatcov_Rts;\n');
}

({ '--version': () => console.log('GNATcoverage development-tree'), setup, instrument, coverage })[command]();
