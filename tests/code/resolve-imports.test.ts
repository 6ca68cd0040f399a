import { expect, test } from "bun:test";
import { resolveImport } from "../../src/knowledge/code/resolve-imports.ts";
import { ImportTree } from "../../src/knowledge/code/resolve-imports-tree.ts";

const contents = {
  "web/tsconfig.json": '{ // aliases\n "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  "go/go.mod": "module shop/api\n",
  "rs/Cargo.toml": '[package]\nname = "my-lib"',
  "composer.json": JSON.stringify({ autoload: { "psr-4": { "App\\": "app/" } } }),
};
const paths = `web/src/a.ts web/src/ui/index.tsx py/pkg/__init__.py py/pkg/a.py py/pkg/json.py py/pkg/sub/__init__.py
  go/db/a.go go/db/b.go go/db/a_test.go rs/src/lib.rs rs/src/net.rs rs/src/net/tcp.rs j/org/shop/Cart.java
  cs/Shop.Core/Models/User.cs c/include/lib/a.h c/x/util.h c/y/util.h c/x/time.h lib/shop/cart.rb app/Models/User.php sh/lib.sh`;
const tree = new ImportTree([...paths.split(/\s+/), ...Object.keys(contents)], (path) => contents[path]);

test.each([
  ["web/src/b.ts", "./a.js", "web/src/a.ts"],
  ["web/src/b.ts", "./ui", "web/src/ui/index.tsx"],
  ["web/src/ui/b.ts", "@/a", "web/src/a.ts"],
  ["web/src/b.ts", "react", ""],
  ["web/src/b.ts", "../../../a", ""],
  ["py/pkg/b.py", ". a VERSION", "py/pkg/a.py py/pkg/__init__.py"],
  ["py/pkg/sub/b.py", "..a thing", "py/pkg/a.py"],
  ["tests/b.py", "pkg.a", "py/pkg/a.py"],
  ["py/pkg/b.py", "json", ""],
  ["go/main.go", "shop/api/db", "go/db/a.go go/db/b.go"],
  ["go/main.go", "other/db", ""],
  ["rs/src/lib.rs", "self::net", "rs/src/net.rs"],
  ["rs/src/b.rs", "crate::net::tcp::Stream", "rs/src/net/tcp.rs"],
  ["rs/src/net/tcp.rs", "super::Error", "rs/src/net.rs"],
  ["rs/tests/b.rs", "my_lib::Thing", "rs/src/lib.rs"],
  ["rs/src/b.rs", "std::net", ""],
  ["j/B.java", "org.shop.Cart.Item", "j/org/shop/Cart.java"],
  ["j/B.java", "org.shop.*", "j/org/shop/Cart.java"],
  ["cs/B.cs", "Shop.Core.Models", "cs/Shop.Core/Models/User.cs"],
  ["cs/B.cs", "System.Models", ""],
  ["c/x/b.c", "util.h", "c/x/util.h"],
  ["c/b.c", "util.h", ""],
  ["c/b.c", "<lib/a.h>", "c/include/lib/a.h"],
  ["c/x/b.c", "<time.h>", ""],
  ["lib/shop.rb", "./shop/cart", "lib/shop/cart.rb"],
  ["spec/b.rb", "shop/cart", "lib/shop/cart.rb"],
  ["b.php", "App\\Models\\User", "app/Models/User.php"],
  ["app/b.php", "__DIR__.'/Models/User.php'", "app/Models/User.php"],
  ["sh/b.sh", "$DIR/lib.sh", "sh/lib.sh"],
])("in %s, %s means %j", (from, imported, expected) => {
  const [specifier, ...names] = imported.split(" ");
  expect(resolveImport(from, { specifier, line: 1, names }, tree).join(" ")).toBe(expected);
});
