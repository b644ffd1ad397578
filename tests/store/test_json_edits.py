import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rhachet_domain import ConfigError
from rhachet_store import JsonDocument, JsonSyntax

LENIENT = JsonSyntax(comments=True, bom=True, blank=True)
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)

trivia = st.lists(
    st.sampled_from([" ", "\t", "\n", "\r\n", "\n    ", '/* "c", ] */', "// c }\n", "//\r\n"]),
    max_size=2,
).map("".join)
scalars = st.sampled_from(
    [
        *("1", "-0", "1.50", "1E+3", "12345678901234567890", "true", "null", '""'),
        *('"\\u00e9\\/"', '"é 🎉"', '"// not /* one"', '"\\\\"', '"\\"}"'),
    ]
)
keys = st.sampled_from(['"a"', '"b"', '"\\u0061"', '""'])


def containers(values):
    item = st.tuples(trivia, values, trivia).map("".join)
    member = st.tuples(trivia, keys, trivia, st.just(":"), item).map("".join)
    return (
        st.tuples(st.lists(member, max_size=3), trivia).map(
            lambda t: f"{{{','.join(t[0])}{t[1]}}}"
        ),
        st.tuples(st.lists(item, max_size=3), trivia).map(lambda t: f"[{','.join(t[0])}{t[1]}]"),
    )


texts = st.recursive(scalars, lambda inner: st.one_of(containers(inner)), max_leaves=8)
documents = st.tuples(st.sampled_from(["", "\ufeff"]), trivia, containers(texts)[0], trivia).map(
    "".join
)
additions = st.recursive(
    st.text(max_size=5) | st.integers(),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)
TOKENS = r'("(?:[^"\\]|\\.)*")|(//[^\r\n]*|/\*.*?\*/)'


def parsed(text):
    """The value, by the standard parser, with an object as its list of members."""
    plain = re.sub(TOKENS, lambda found: found[1] or " ", text.lstrip("\ufeff"))
    return json.loads(plain, object_pairs_hook=lambda pairs: [list(pair) for pair in pairs])


def comments(text):
    return [comment for _, comment in re.findall(TOKENS, text) if comment]


def walk(node, path=()):
    if isinstance(node.value, dict | list):
        yield path
        for index, child in enumerate(node.children()):
            yield from walk(child, (*path, index))


def descend(document, model, path):
    node = document.root
    for index in path:
        model = model[index][1] if isinstance(node.value, dict) else model[index]
        node = node.children()[index]
    return node, model


@seeded
@given(documents)
def test_a_document_that_is_only_read_keeps_every_byte(text):
    document = JsonDocument("f", text, LENIENT)
    list(walk(document.root))
    assert document.dump() == text


@seeded
@given(documents, additions, st.data())
def test_appending_then_removing_gives_back_every_byte(text, value, data):
    document = JsonDocument("f", text, LENIENT)
    path = data.draw(st.sampled_from(list(walk(document.root))))
    node, target = descend(document, model := parsed(text), path)
    key = "new" if isinstance(node.value, dict) else None
    node.append(value, key)
    target.append([key, parsed(json.dumps(value))] if key else parsed(json.dumps(value)))
    assert parsed(document.dump()) == model
    assert comments(document.dump()) == comments(text)

    again = JsonDocument("f", document.dump(), LENIENT)
    node, _ = descend(again, model, path)
    node.remove(node.children()[-1:])
    assert again.dump() == text


@seeded
@given(documents, st.data())
def test_removing_any_children_keeps_the_rest_and_all_comments(text, data):
    document = JsonDocument("f", text, JsonSyntax(comments=True, bom=True))
    path = data.draw(st.sampled_from(list(walk(document.root))))
    node, target = descend(document, model := parsed(text), path)
    gone = [data.draw(st.booleans()) for _ in target]
    node.remove(child for child, goes in zip(node.children(), gone, strict=True) if goes)
    target[:] = [item for item, goes in zip(target, gone, strict=True) if not goes]
    assert parsed(document.dump()) == model
    assert comments(document.dump()) == comments(text)


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        ('{\n\t"a": 1\n}', '{\n\t"a": 1,\n\t"b": [\n\t\t2\n\t]\n}'),
        (
            '{\r\n    "a": 1\r\n}\r\n',
            '{\r\n    "a": 1,\r\n    "b": [\r\n        2\r\n    ]\r\n}\r\n',
        ),
        ('{"a":1}', '{"a":1,"b":[2]}'),
        ('{\n  "a": 1 // why\n}', '{\n  "a": 1, // why\n  "b": [\n    2\n  ]\n}'),
        ("{}\n", '{\n  "b": [\n    2\n  ]\n}\n'),
    ],
)
def test_an_addition_follows_the_files_layout(text, edited):
    document = JsonDocument("f", text, LENIENT)
    document.root.append([2], "b")
    assert document.dump() == edited


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ('{\n  "a": 1,\n}', "f:2:9", "trailing comma"),
        ('{\n  // c\n  "a": 1}', "f:2:3", "comment"),
        ('{"a": NaN}', "f:1:7", "NaN"),
        ('{"a": ', "f:1:7", "ends too early"),
        ("{} {}", "f:1:4", "after the end"),
        ("[]", "f:1:1", "not an object"),
        ("\ufeff{}", "f:1:1", "BOM"),
        ("", "f:1:1", "empty"),
        ("{\n<<<<<<< ours\n}", "f:2:1", "merge conflict"),
        ('{"a":' + "[" * 100_000, "f:1:1", "nest more than 100"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_place_and_the_cause(text, place, cause):
    with pytest.raises(ConfigError) as refusal:
        JsonDocument("f", text, JsonSyntax())
    assert refusal.value.where == place
    assert cause in refusal.value.cause
