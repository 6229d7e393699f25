import { type DeepLink, originOf } from '../model/links.js';
import type { PublishRules } from '../model/publish.js';
import type { Dataset } from '../model/ranges.js';
import type { PathMap } from './paths.js';
import type { SourceSettings } from './source-settings.js';

/** mapper.xml, checked. Plain data with absolute paths, so that it can be handed to a worker. */
export interface Settings {
  /** The folder of mapper.xml. */
  folder: string;
  /** Without a closing slash. */
  publicUrl: string;
  /** False while `publicUrl` is only our own name on localhost. */
  hasPublicUrl: boolean;
  stateDir: string;
  robotsFile: string;
  hasRobotsFile: boolean;
  log: { file: string; maxKilobytes: number; keep: number };
  pathMaps: PathMap[];
  pageTimeoutSeconds: number;
  databases: DatabaseSettings[];
}

export interface DatabaseSettings {
  name: string;
  deepLink: DeepLink;
  isDeepLinkOurs: boolean;
  location?: Placed & { path: string; dataset?: string };
  /** Ranges by hand. If there are any, they take the place of the .inf's. */
  datasets: Dataset[];
  source: SourceSettings;
  publish: PublishRules;
  /** Absent where the service renders no pages. */
  styleSheet?: StyleSheetSettings;
  robotsFile?: string;
  timeZone?: string;
  announce: boolean;
  refreshSeconds: number;
  pageSize: number;
}

export type StyleSheetSettings = { builtin: 'page' } | (Placed & { path: string });

/** A setting that can only be judged once its file has been read. */
interface Placed {
  /** File, line and name of the setting, for the message. */
  place: string;
}

/** The databases in /sitemap.xml. A sitemap may list only URLs of its own origin. */
export function rootIndexed({ databases, publicUrl }: Settings): DatabaseSettings[] {
  return databases.filter(({ announce, deepLink }) => announce && originOf(deepLink) === new URL(publicUrl).origin);
}
