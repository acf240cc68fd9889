import { join } from 'node:path';
import { clearIfOwnFolder } from '../../files/write.js';

export const coverageReportFolder = (workspaceRoot: string): string => join(workspaceRoot, 'sparklib-report');

export function clearCoverageReport(workspaceRoot: string): void {
  clearIfOwnFolder(coverageReportFolder(workspaceRoot));
}
