import { delimiter, dirname, isAbsolute, join } from "node:path";
import { type Env, homeOf, xdgFolder } from "../../goal/env.ts";

export interface PackageCache {
  /** The cache is made ahead of time only if one of these is installed. */
  programs: string[];
  folders: string[];
}

const onMac = process.platform === "darwin";

const GRADLE_FOLDERS = ["caches", "wrapper", "daemon", "native", "notifications", "workers", ".tmp"];
const XDG_DEFAULTS = { CONFIG: ".config", DATA: ".local/share", STATE: ".local/state", CACHE: ".cache" };

/** For programs that use these folders on macOS too. */
export function xdgHome(env: Env, kind: keyof typeof XDG_DEFAULTS): string {
  return xdgFolder(env, kind) ?? join(homeOf(env), XDG_DEFAULTS[kind]);
}

/** Where programs of this system keep what they can download again. */
export function cacheHome(env: Env): string {
  return onMac ? join(homeOf(env), "Library/Caches") : xdgHome(env, "CACHE");
}

export function temporaryFolders(env: Env): string[] {
  // macOS keeps a user's system caches in C, next to the temporary folder T.
  const systemCaches = onMac && /\/T\/?$/.test(env.TMPDIR ?? "") ? join(dirname(env.TMPDIR ?? ""), "C") : undefined;
  return absolute("/tmp", "/var/tmp", env.TMPDIR, env.TMP, env.TEMP, systemCaches);
}

/** Downloads only. A tool's own folder also holds its configuration and programs, which the user runs unconfined. */
export function packageCaches(env: Env): PackageCache[] {
  const home = homeOf(env);
  const setting = (name: string, ...fallback: string[]) => absolute(env[name])[0] ?? join(...fallback);
  const npmSetting = (name: string, fallback: string) => setting(name, setting(name.toUpperCase(), fallback));
  const cache = cacheHome(env);
  const data = setting("XDG_DATA_HOME", home, onMac ? "Library" : ".local/share");
  const goPath = absolute(env.GOPATH?.split(delimiter)[0])[0] ?? join(home, "go");
  const mavenRepository = /-Dmaven\.repo\.local=(\/\S+)/.exec(`${env.MAVEN_ARGS} ${env.MAVEN_OPTS}`)?.[1];
  const inside = (folder: string, ...names: string[]) => names.map((name) => join(folder, name));
  return [
    { programs: ["npm"], folders: [npmSetting("npm_config_cache", join(home, ".npm"))] },
    {
      programs: ["pnpm"],
      folders: [
        npmSetting("npm_config_store_dir", join(setting("PNPM_HOME", data, "pnpm"), "store")),
        join(setting("XDG_CACHE_HOME", cache), "pnpm"),
      ],
    },
    {
      programs: ["yarn"],
      folders: [
        setting("YARN_CACHE_FOLDER", cache, onMac ? "Yarn" : "yarn"),
        ...inside(setting("YARN_GLOBAL_FOLDER", home, ".yarn/berry"), "cache", "metadata", "index"),
      ],
    },
    { programs: ["bun"], folders: [setting("BUN_INSTALL_CACHE_DIR", home, ".bun/install/cache")] },
    { programs: ["pip", "pip3", "python3"], folders: [setting("PIP_CACHE_DIR", cache, "pip")] },
    { programs: ["uv"], folders: [setting("UV_CACHE_DIR", xdgHome(env, "CACHE"), "uv")] },
    { programs: ["cargo"], folders: inside(setting("CARGO_HOME", home, ".cargo"), "registry", "git") },
    { programs: ["cargo"], folders: absolute(env.CARGO_TARGET_DIR) },
    {
      programs: ["go"],
      folders: [
        setting("GOMODCACHE", goPath, "pkg/mod"),
        join(goPath, "pkg/sumdb"),
        setting("GOCACHE", cache, "go-build"),
      ],
    },
    { programs: ["mvn", "mvnw"], folders: [mavenRepository ?? join(home, ".m2/repository")] },
    { programs: ["mvnw"], folders: [join(setting("MAVEN_USER_HOME", home, ".m2"), "wrapper")] },
    {
      programs: ["gradle", "gradlew"],
      folders: inside(setting("GRADLE_USER_HOME", home, ".gradle"), ...GRADLE_FOLDERS),
    },
  ];
}

/** SSH keys and git credentials. */
export function credentials(env: Env): string[] {
  const home = homeOf(env);
  const config = xdgHome(env, "CONFIG");
  return absolute(
    ...[".ssh", ".git-credentials", ".git-credential-cache", ".netrc"].map((name) => join(home, name)),
    env.SSH_AUTH_SOCK,
    join(config, "git/credentials"),
    join(xdgHome(env, "CACHE"), "git/credential"),
    env.GH_CONFIG_DIR || join(config, "gh"),
  );
}

/** Sockets of servers that run any command they are sent, outside the sandbox. */
export function commandSockets(env: Env): string[] {
  const runtime = env.XDG_RUNTIME_DIR;
  return absolute(
    "/var/run/docker.sock",
    env.DOCKER_HOST?.replace(/^unix:\/\//, ""),
    env.TMUX?.split(",")[0],
    runtime && join(runtime, "systemd"),
  );
}

function absolute(...paths: (string | undefined)[]): string[] {
  return paths.filter((path): path is string => path !== undefined && isAbsolute(path));
}
