import { fileURLToPath } from 'node:url';
import { BUILTIN_NAMES, type BuiltinName } from '../../settings/settings.js';

export function builtinFile(name: BuiltinName | 'parameters'): string {
  return fileURLToPath(new URL(`./builtin/${name}.xslt`, import.meta.url));
}

/** The file that an import of `builtin:page` or its like stands for. */
export function builtinFileAt(href: string): string | undefined {
  const name = BUILTIN_NAMES.find((each) => href.toLowerCase() === `builtin:${each}`);
  return name && builtinFile(name);
}
