// Bundle the IDE into kg/api/static, with the licence of every package in the bundle. Run `make ide`.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const TARGET = process.argv[2];

const { outputFiles, metafile } = await build({
  entryPoints: { ide: "main.js" },
  outdir: ".",
  bundle: true,
  minify: true,
  // graphql-js looks at this to leave out its checks for developers.
  define: { "globalThis.process": "true" },
  legalComments: "none",
  banner: { js: "/* The licences are in LICENSES.txt, beside this file. */" },
  metafile: true,
  write: false,
});

for (const { path, text } of outputFiles) {
  // The embedded fonts are nine tenths of the style sheet, and the system's do as well.
  const content = path.endsWith(".css") ? text.replaceAll(/@font-face\{[^}]*\}/g, "") : text;
  writeFileSync(`${TARGET}/${basename(path)}.gz`, gzipSync(content, { level: 9 }));
}

const bundled = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
const folders = new Set(bundled.flatMap((path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const packagesByLicence = new Map();
for (const folder of [...folders].sort()) {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
  const text = file
    ? readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim()
    : `${license} licence${author ? `, by ${author.name ?? author}` : ""}. The package has no licence file.`;
  packagesByLicence.set(text, [...(packagesByLicence.get(text) ?? []), `${name} ${version}`]);
}
const sections = [...packagesByLicence].map(([text, packages]) => `${packages.join("\n")}\n\n${text}\n`);
writeFileSync(`${TARGET}/LICENSES.txt`, sections.join(`\n${"-".repeat(80)}\n\n`));
