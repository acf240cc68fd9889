import { removeTempFolders } from './folders.js';

afterAll(removeTempFolders);
