"""The bundler links ES modules into one script, and rejects what it cannot link correctly."""

import re

import pytest

from cdp_engine.injected.bundler import BundleError, link_modules


def link_sources(sources):
    def read_source(path):
        if path not in sources:
            raise FileNotFoundError(path)
        return sources[path]

    return link_modules("main.js", read_source)


async def evaluate_export(tab, sources, member):
    return (await tab.evaluate(f"() => {link_sources(sources).expression}.{member}")).value


def test_export_names_include_declarations_and_reexports():
    sources = {
        "main.js": "export {\n  a, b,\n} from './lib/a.js';\nexport async function c() {}\nexport class D {}",
        "lib/a.js": "export const a = 1;\nexport function* b() {}\nexport const unused = 2;",
    }
    assert link_sources(sources).export_names == ("a", "b", "c", "D")


def test_comment_lines_are_removed():
    source = "// import x from 'y'; `\n/**\n * export default\n */\nexport const url = 'http://host/';\n/* a */ run();"
    expression = link_sources({"main.js": source}).expression
    assert "const url = 'http://host/';\n/* a */ run();" in expression
    assert "import" not in expression
    assert "default" not in expression


@pytest.mark.anyio
async def test_modules_are_evaluated_once_with_dependencies_first(tab):
    sources = {
        "main.js": "import './lib/b.js';\nimport './a.js';\nexport { log } from './log.js';",
        "a.js": "import { log } from './log.js';\nlog.push('a');",
        "lib/b.js": "import { log } from '../log.js';\nimport './c.js';\nlog.push('b');",
        "lib/c.js": "import { log } from './../log.js';\nlog.push('c')",
        "log.js": "export const log = [];",
    }
    assert await evaluate_export(tab, sources, "log") == ["c", "b", "a"]


@pytest.mark.anyio
async def test_top_level_names_are_private_to_their_module(tab):
    sources = {
        "main.js": "import { increment } from './counter.js';\nconst count = 10;\n"
        "export const result = [increment(), increment(), count, typeof addOne, typeof globalThis.increment];",
        "counter.js": "let count = 0;\nfunction addOne() { return ++count; }\nexport const increment = () => addOne();",
    }
    assert await evaluate_export(tab, sources, "result") == [1, 2, 10, "undefined", "undefined"]


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ({}, "There is no module main.js"),
        ({"main.js": "import './a.js';"}, "There is no module a.js, which main.js imports"),
        ({"main.js": "import { a } from './a.js';", "a.js": "const a = 1;"}, "imports a, which a.js does not export"),
        ({"main.js": "export { a } from './a.js';", "a.js": ""}, "imports a, which a.js does not export"),
        ({"main.js": "import './main.js';"}, "Import cycle: main.js -> main.js"),
        (
            {"main.js": "import './a.js';", "a.js": "import './b.js';", "b.js": "import './a.js';"},
            "Import cycle: a.js -> b.js -> a.js",
        ),
        (
            {"main.js": "export { a } from './a.js';\nexport const a = 2;", "a.js": "export const a = 1;"},
            "main.js exports a more than once",
        ),
        ({"main.js": "const text = `a\n  b`;"}, "main.js has a template literal that spans lines"),
    ],
)
def test_invalid_modules_are_rejected(sources, message):
    with pytest.raises(BundleError, match=re.escape(message)):
        link_sources(sources)


@pytest.mark.parametrize(
    "statement",
    [
        "import a from './a.js';",
        "import * as a from './a.js';",
        "import { a as b } from './a.js';",
        "import { a } from 'package';",
        "import('./a.js');",
        "const url = import.meta.url;",
        "export * from './a.js';",
        "export { a };",
        "export default 1;",
        "export let a = 1;",
        "export const { a } = window;",
    ],
)
def test_unsupported_syntax_is_rejected(statement):
    with pytest.raises(BundleError, match=r"main\.js has an unsupported import or export"):
        link_sources({"main.js": statement, "a.js": "export const a = 1;"})
