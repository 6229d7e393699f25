import { constants, existsSync } from 'node:fs';
import { access, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../platform/errors.js';
import { isInside } from '../../platform/files/paths.js';
import { PublicFiles } from '../../runtime/public-files.js';
import type { Settings } from '../../settings/settings.js';
import { exportPathOf } from '../../settings/source-settings.js';
import { about, type Finding } from './finding.js';

const { ok, problem, warning } = about('storage');
const WEB_ROOT_NAME = /[\\/](wwwroot|htdocs|public_html|httpdocs|var[\\/]www|nginx[\\/]html)$/i;
const WEB_SERVER_FILE = /^(web\.config|\.htaccess|.*\.as[hp]x)$/i;

export async function checkStorage(settings: Settings): Promise<Finding[]> {
  const { stateDir, log, databases } = settings;
  const findings = (await new PublicFiles(settings).exposures()).map((line) => problem(line));
  const [stateFault, logFault] = [await whyNotWritable(stateDir, 'folder'), await whyNotWritable(log.file, 'file')];
  if (stateFault)
    findings.push(
      problem(
        `The catalogues cannot be kept in ${stateDir} (${stateFault}). Let the service write there, or set <StateDir>.`,
      ),
    );
  if (logFault)
    findings.push(
      warning(`${log.file} cannot be written (${logFault}). Let the service write there, or change <LogFile>.`),
    );

  const exports = databases.flatMap(({ source }) => exportPathOf(source) ?? []).filter(path.isAbsolute);
  for (const place of new Set([stateDir, ...exports])) {
    const sign = await webFolderAround(place, settings);
    const [what, cure] =
      place === stateDir
        ? ['The catalogues in', 'Set <StateDir> to a folder outside it.']
        : ['The export', 'Move it out.'];
    if (sign)
      findings.push(problem(`${what} ${place} may be open to download, private fields and all: ${sign}. ${cure}`));
  }
  return findings.length > 0
    ? findings
    : [ok(`The catalogues can be kept in ${stateDir}, which shows no sign of being a web server's folder.`)];
}

/** It only asks for the rights, and writes nothing. A file is replaced, so its folder counts too. */
export async function whyNotWritable(place: string, kind: 'file' | 'folder'): Promise<string | undefined> {
  const folder = lineageOf(kind === 'file' ? path.dirname(place) : place).find(existsSync) ?? place;
  try {
    if (!(await stat(folder)).isDirectory()) return `${folder} is not a folder`;
    await access(folder, constants.W_OK);
    if (kind === 'folder' || !existsSync(place)) return undefined;
    await access(place, constants.W_OK);
    return (await stat(place)).isFile() ? undefined : 'it is not a file';
  } catch (error) {
    return messageOf(error);
  }
}

/** What shows that a web server publishes the place, if anything does. */
async function webFolderAround(
  place: string,
  { hasRobotsFile, robotsFile, databases }: Settings,
): Promise<string | undefined> {
  const robotsFiles = [
    ...(hasRobotsFile ? [robotsFile] : []),
    ...databases.flatMap((database) => database.robotsFile ?? []),
  ];
  const robots = robotsFiles.find((file) => isInside(path.dirname(file), place));
  if (robots) return `${path.dirname(robots)} holds a site's robots.txt`;
  for (const folder of lineageOf(place)) {
    if (WEB_ROOT_NAME.test(folder)) return `${folder} is a web server's folder`;
    const marker = (await readdir(folder).catch(() => [])).find((name) => WEB_SERVER_FILE.test(name));
    if (marker) return `${folder} is a web server's folder, going by its ${marker}`;
  }
  return undefined;
}

/** The place, and each folder above it. */
function lineageOf(place: string): string[] {
  const parent = path.dirname(place);
  return parent === place ? [place] : [place, ...lineageOf(parent)];
}
