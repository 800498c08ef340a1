/** Folders that tools fill by themselves. They are nobody's work, whether or not the project ignores them. */

const DEPENDENCIES = /^(node_modules|bower_components|\.venv|\.tox|\.nox|\.eggs|.+\.egg-info)$/;
const CACHES =
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.gradle|\.turbo|\.parcel-cache|\.nyc_output|\.pnpm-store)$/;
/** Names that people also give to their own folders, with the files that give a tool's folder away. */
const MARKED = [
  { name: /env/i, markers: ["pyvenv.cfg"] },
  { name: /^target$/, markers: ["CACHEDIR.TAG", ".rustc_info.json", "maven-status"] },
];
const BUILD_OUTPUT = /^(target|_?build|dist|out|obj|coverage|\.(next|nuxt|cache))$/;
const VENDORED = /^(vendor|Pods|deps|\.(yarn|terraform))$/;

export function isGenerated(name: string): boolean {
  return DEPENDENCIES.test(name) || CACHES.test(name);
}

export function mayBeMarked(name: string): boolean {
  return MARKED.some((kind) => kind.name.test(name));
}

export function isMarked(name: string, contents: string[]): boolean {
  return MARKED.some((kind) => kind.name.test(name) && kind.markers.some((marker) => contents.includes(marker)));
}

/** Whether a folder of this name, if it is ignored, is too big and too changeable to search. */
export function isBulky(name: string): boolean {
  return BUILD_OUTPUT.test(name) || VENDORED.test(name);
}

export function isBuildOutput(name: string): boolean {
  return BUILD_OUTPUT.test(name);
}

/** Whether a tool makes this folder again when it is missing, and could be misled by one made elsewhere. */
export function isCache(name: string): boolean {
  return CACHES.test(name) || name === "target";
}
