import { endianness, machine, platform } from 'node:os';
import { readIfPresent } from '../files/read.js';

/** The discriminants that upstream's runner sets for this machine. */
export function hostDiscriminants(): string[] {
  const cpu = machine() === 'arm64' ? 'aarch64' : machine();
  const system = platform();
  const release = readIfPresent('/etc/os-release')?.toString() ?? '';
  const field = (name: string): string => new RegExp(`^${name}="?([\\w.]*)`, 'm').exec(release)?.[1] ?? '';
  return [
    `${cpu}-${system}`,
    cpu === 'x86_64' ? `${cpu}-pc-${system}-gnu` : `${cpu}-${system}-gnu`,
    endianness() === 'LE' ? 'little-endian' : 'big-endian',
    cpu,
    `${system}-host`,
    system,
    `${system}-${field('ID')}${field('VERSION_ID')}`,
    'native',
    cpu.includes('64') ? '64bits' : '32bits',
  ];
}
