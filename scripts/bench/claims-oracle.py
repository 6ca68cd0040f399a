"""Lists a tree's definitions without tree-sitter: by `ast` for Python, by Universal Ctags for Go and Java.

Usage: claims-oracle.py LANGUAGE FOLDER. Prints one JSON row for each definition.
"""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\w+|\S""", re.S)
CTAGS_KINDS = {
    "Go": {"func": "function", "struct": "struct", "interface": "interface"},
    "Java": {"method": "method", "class": "class", "interface": "interface", "enum": "enum"},
}


def python_rows(root):
    for path in sorted(root.rglob("*.py")):
        source = path.read_text()
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                node.kind = None  # u"a" is "a"
            # A formatter re-indents and re-wraps docstrings.
            if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
                node.value.value = " ".join(node.value.value.split())
        yield from python_definitions(tree, [], path, source.split("\n"))


def python_definitions(parent, owners, path, lines):
    for node in ast.iter_child_nodes(parent):
        is_class = isinstance(node, ast.ClassDef)
        if is_class or isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            kind = "class" if is_class else "method" if owners else "function"
            text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            yield path, [*owners, node.name], kind, text, ast.dump(node)
            if is_class:
                yield from python_definitions(node, [*owners, node.name], path, lines)
        elif isinstance(node, (ast.If, ast.Try, ast.ExceptHandler, ast.With)):
            yield from python_definitions(node, owners, path, lines)


def ctags_rows(root, language):
    command = ["ctags", "-R", f"--languages={language}", "--output-format=json", "--fields=+ne", "--sort=no", "-f-"]
    files = {}
    for line in subprocess.run([*command, str(root)], capture_output=True, check=True).stdout.splitlines():
        tag = json.loads(line)
        kind = CTAGS_KINDS[language].get(tag.get("kind"))
        if not kind or "end" not in tag:
            continue
        path = Path(tag["path"])
        if path not in files:
            files[path] = path.read_text(errors="replace").split("\n")
        start = tag["line"] - 1
        while files[path][start - 1].lstrip().startswith("@"):
            start -= 1
        text = "\n".join(files[path][start : tag["end"]])
        tokens = [token for token in TOKEN.findall(text) if not token.startswith(("//", "/*"))]
        # A Go scope starts with the package.
        owners = tag["scope"].split(".")[language == "Go" :] if "scope" in tag else []
        meaning = re.sub(r" , (?=[)}])", " ", " ".join(tokens))
        yield path, [*owners, tag["name"]], "method" if kind == "function" and owners else kind, text, meaning


language, root = sys.argv[1], Path(sys.argv[2])
for path, names, kind, text, meaning in python_rows(root) if language == "Python" else ctags_rows(root, language):
    row = {"path": str(path.relative_to(root)), "symbol": ".".join(names), "kind": kind}
    print(json.dumps({**row, "text": text, "meaning": meaning}))
