// For each language: a source, what it defines and imports, the same code in another layout, and real edits to `subject`.
export const LANGUAGE_CASES = [
  {
    path: "a.ts",
    source: `import { x } from "./x.js";
export const LIMIT = 1.5, other = 2;
export interface Shape { area(): number }
export type Id = string | number;
enum Mode { On }
export function pick(a: string): void;
export function pick(a: unknown) { const local = 1; function inner() {} }
export class Box {
  @logged
  size(a: number) { return (a + 1) * [1, 2].map((n) => n, { k: "it's" })?.b.c; }
}`,
    symbols:
      "constant LIMIT, constant other, interface Shape, method Shape.area, type Id, enum Mode, function pick, function pick, class Box, method Box.size",
    imports: ["./x.js"],
    subject: "Box.size",
    layout: [
      ["[1, 2]", "[\n1, // one\n2,\n]"],
      ["(n) => n", "n => (n)"],
      [`k: "it's"`, `'k': 'it\\'s'`],
      [".c;", ".c"],
      ["1.5", "1.50"],
    ],
    edits: [
      ["(a + 1)", "a + 1"],
      ["@logged", "@cached"],
      ["it's", "it 's"],
      ["[1, 2]", "[1, , 2]"],
      ["a: number", "a?: number"],
    ],
  },
  {
    path: "a.tsx",
    source: `export const View = () => <p id="a">Hello there {name}</p>;`,
    symbols: "function View",
    imports: [],
    subject: "View",
    layout: [
      ["<p", "(\n<p"],
      ["Hello there ", '\n Hello\n there{" "}\n'],
      ["</p>", "\n</p>\n)"],
    ],
    edits: [
      ["Hello", "Bye"],
      ["export ", ""],
      ["const", "let"],
    ],
  },
  {
    path: "a.js",
    source: `const fs = require("fs");
(function () { function wrapped() {} })();
exports.read = function () { var local; return (a?.b).c + \`x \${y}\`; };
Parser.prototype.next = function () {};
const api = { get() {} };
module.exports = { put: () => 1 };
test("x", () => { const hidden = 1; });`,
    symbols: "function wrapped, function read, method Parser.next, constant api, method api.get, method put",
    imports: ["fs"],
    subject: "read",
    layout: [["var local;", "var local\n"]],
    edits: [
      ["(a?.b).c", "a?.b.c"],
      ["`x ", "`x  "],
    ],
  },
  {
    path: "a.py",
    source: `from . import b, c as d
import os.path
LIMIT = 3
class Box:
    @cached
    def size(self, a):
        """Says the
        size."""
        if a:
            x = 'p\\n q'
            y = a[1]
        return x, (a + 1) * 2
def top(): pass`,
    symbols: "constant LIMIT, class Box, method Box.size, function top",
    imports: [".", "os.path"],
    subject: "Box.size",
    layout: [
      ["'p\\n q'", '"p\\n q"  # why'],
      ["if a:", "if (a):"],
      ["x, (a + 1) * 2", "(x, (a + 1) * 2,)"],
      ["  size.", "    size.\n"],
      ["Box:", "Box():"],
    ],
    edits: [
      ["            y", "        y"],
      ["a[1]", "a[1,]"],
      ["(a + 1)", "a + 1"],
      ["@cached", "@lazy"],
      [" q'", "q'"],
      ["'p", "b'p"],
    ],
  },
  {
    path: "a.go",
    source: `package a
import "fmt"
const A, B = 1, 2
type Stack[T any] struct{}
func (s *Stack[T]) Push(a int) error { var local = f(a, 2); return g((a + 1) * 2) }`,
    symbols: "constant A, constant B, struct Stack, method Stack.Push",
    imports: ["fmt"],
    subject: "Stack.Push",
    layout: [
      ["f(a, 2); ", "f(\na,\n2,\n)\n"],
      ["error", "(error)"],
    ],
    edits: [
      ["(a + 1)", "a + 1"],
      ["*Stack", "Stack"],
    ],
  },
  {
    path: "a.rs",
    source: `use crate::a::{self, b::{C, D as E}};
mod inner;
struct Pool<T>(T);
macro_rules! twice { () => {} }
impl<T> fmt::Debug for Pool<T> {
    #[inline]
    fn take(&self) -> u8 { let t = (1,); match t { A => run(|x| x + 1), _ => 0 } }
}`,
    symbols: "struct Pool, macro twice, method Pool.take",
    imports: ["crate::a", "crate::a::b::C", "crate::a::b::D", "self::inner"],
    subject: "Pool.take",
    layout: [
      ["run(|x| x + 1),", "{ run(|x| { x + 1 }) }"],
      ["_ => 0", "_ => 0,"],
    ],
    edits: [
      ["#[inline]", "#[cold]"],
      ["(1,)", "(1)"],
      ["0 } }", "0 }; }"],
    ],
  },
  {
    path: "A.java",
    source: `import a.b.C;
import a.d.*;
class A { static final int MAX = 1; A() {} @Override String name(int a) { int local; return "one two" + (a + 1); } }`,
    symbols: "class A, field A.MAX, method A.A, method A.name",
    imports: ["a.b.C", "a.d.*"],
    subject: "A.name",
    layout: [['"one two"', '"one "\n + "two"']],
    edits: [
      ["@Override", ""],
      ["(a + 1)", "a + 1"],
    ],
  },
  {
    path: "a.c",
    source: `#include "a.h"
#define TWICE(x) ((x) * 2)
typedef struct node { int v; } node_t;
int (*hook)(void);
char *name(void);
static char **split(int a) { int local; return f("one two", a); }`,
    symbols: "macro TWICE, type node_t, struct node, variable hook, prototype name, function split",
    imports: ["a.h"],
    subject: "split",
    layout: [
      ['"one two"', '"one "\n "two"'],
      [" ((x) * 2)", " \\\n ((x)*2)"],
      ["char **split", "char**\nsplit"],
    ],
    edits: [
      ["static ", ""],
      ["one two", "one  two"],
    ],
  },
  {
    path: "a.h",
    source: `#include <vector>
namespace io {
class IO_API Reader { int read(); bool operator==(Reader r) { return true; } };
template <typename T> T& Box<T>::get() { return (v); }
}`,
    symbols: "class io.Reader, prototype io.Reader.read, method io.Reader.operator==, method io.Box.get",
    imports: ["<vector>"],
    subject: "io.Box.get",
    layout: [["> T& ", ">\nT &"]],
    edits: [["typename T", "typename T, int N"]],
  },
  {
    path: "A.cs",
    source: `using App.Models;
namespace App { class A { int Size { get; } [Test] int Run(int a) { var local = new[] { 1, 2 }; return a; } } }`,
    symbols: "class A, field A.Size, method A.Run",
    imports: ["App.Models"],
    subject: "A.Run",
    layout: [["1, 2 }", "1,\n2, }"]],
    edits: [["[Test]", "[Fact]"]],
  },
  {
    path: "a.rb",
    source: `require_relative "b"
module Shop
  class Cart
    MAX = 3
    def self.empty?; end
    def total(a)
      local = sum(a, 'net')
      "#{local} due"
    end
  end
end`,
    symbols: "module Shop, class Shop.Cart, constant Shop.Cart.MAX, method Shop.Cart.empty?, method Shop.Cart.total",
    imports: ["./b"],
    subject: "Shop.Cart.total",
    layout: [["sum(a, 'net')", 'sum a, "net" # why']],
    edits: [
      ['"#{local} due"', "'#{local} due'"],
      ["} due", "}due"],
    ],
  },
  {
    path: "a.php",
    source: `<?php
use App\\Models\\{User, Post};
use App\\Kernel as K;
require 'b.php';
class Cart { const MAX = 3; private $items; function total($a) { $local = ['net', "$a due"]; } }
function top() {}`,
    symbols: "class Cart, constant Cart.MAX, field Cart.items, method Cart.total, function top",
    imports: ["App\\Models\\User", "App\\Models\\Post", "App\\Kernel", "b.php"],
    subject: "Cart.total",
    layout: [
      ["'net'", '"net"'],
      ['due"]', 'due",\n]'],
    ],
    edits: [['"$a due"', "'$a due'"]],
  },
  {
    path: "a.sh",
    source: `source ./lib.sh
export PORT=80
deploy() { local a=1; case $a in 1) echo "$a $PORT";; esac; [[ $a == 1 ]]; }`,
    symbols: "constant PORT, function deploy",
    imports: ["./lib.sh"],
    subject: "deploy",
    layout: [["a=1; ", "a=1 # why\n  "]],
    edits: [
      ["$a $PORT", "$a$PORT"],
      ['"$a $PORT"', "'$a $PORT'"],
    ],
  },
];
