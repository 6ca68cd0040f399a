import { description, license, version } from "../../package.json";
import { archiveOf } from "../../src/app/upgrade/layout.ts";

export const FORMULA = "moorline.rb";

const PLATFORMS: Record<string, { os: string; needs: string[] }> = {
  "darwin-arm64": { os: "macos", needs: ["arch: :arm64", "macos: :ventura"] },
  "linux-x64": { os: "linux", needs: ["arch: :x86_64"] },
};

/** A Ruby string. In one, `#` could start an interpolation. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll("#", "\\#");

/** `sums` has each target's SHA-256 sum. The archives at `address` must never change, or the sums would not hold. */
export function formula(sums: Map<string, string>, address: string, homepage: string): string {
  const platforms = Object.entries(PLATFORMS).filter(([target]) => sums.has(target));
  // The address is given for every processor, since Homebrew takes a formula that has none for a broken one.
  const downloads = platforms.map(
    ([target, { os, needs }]) => `  on_${os} do
    url ${quoted(`${address}/${archiveOf(target)}`)}
    sha256 "${sums.get(target)}"

${needs.map((need) => `    depends_on ${need}`).join("\n")}
  end
`,
  );
  return `class Moorline < Formula
  desc ${quoted(description)}
${homepage && `  homepage ${quoted(homepage)}\n`}  version "${version}"
  license "${license}"

${downloads.join("\n")}
  def install
    bin.install "moorline"
    prefix.install "THIRD-PARTY-LICENSES.txt"
    generate_completions_from_executable(bin/"moorline", "completions")
  end

  def caveats
    <<~EOS
      To register Moorline with your agents, and again after each upgrade, run:
        moorline setup
      Before you uninstall it, take it out of them with:
        moorline uninstall
    EOS
  end

  test do
    assert_equal version.to_s, shell_output("#{bin}/moorline --version").strip
    system bin/"moorline", "remember", "--global", "Invoices are immutable."
    assert_match "immutable", shell_output("#{bin}/moorline search invoices")
  end
end
`;
}
