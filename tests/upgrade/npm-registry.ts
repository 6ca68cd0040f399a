import { join } from "node:path";

/** Serves the packages in `folder` as npm's registry would, so that npm itself picks the one for this platform. */
export async function npmRegistry(folder: string, tarballs: string[]) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("", { status: 404 }) });
  const routes: Record<string, () => Response> = {};
  for (const tarball of tarballs) {
    const file = Bun.file(join(folder, tarball));
    const [text] = (await new Bun.Archive(await file.bytes()).files("*/package.json")).values();
    const manifest = await text.json();
    const { name, version } = manifest;
    const versions = { [version]: { ...manifest, dist: { tarball: `${server.url}${tarball}` } } };
    routes[`/${name}`] = () => Response.json({ name, "dist-tags": { latest: version }, versions });
    routes[`/${tarball}`] = () => new Response(file);
  }
  server.reload({ routes });
  const env = { npm_config_registry: server.url.href, npm_config_update_notifier: "false", npm_config_audit: "false" };
  return { env, [Symbol.dispose]: () => void server.stop(true) };
}
