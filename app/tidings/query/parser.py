"""From the text in the search box to a query."""

import re
from functools import lru_cache
from itertools import pairwise, product
from typing import Any

from lark import Token, Tree

from tidings.query import fields
from tidings.query.errors import QueryError
from tidings.query.grammar import problem_at, syntax_tree
from tidings.query.limits import (
    DEEPEST,
    DEFAULT_DISTANCE,
    FARTHEST,
    LONGEST_PHRASE,
    LONGEST_QUERY,
    MOST_CONDITIONS,
    SHORTEST_PREFIX,
)
from tidings.query.tree import NOTHING, Near, Not, Or, Query, Words, all_of, any_of
from tidings.query.words import is_unspaced, split_words

_QUOTED = re.compile(r".(?P<value>.*)[\"”“»](?P<suffix>~[0-9]*|\*|)", re.DOTALL)
_ESCAPED = re.compile(r'\\(["\\])')
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


@lru_cache(maxsize=1024)
def parse(text: str) -> Query:
    """Raises QueryError, which says where the text goes wrong."""
    if len(text) > LONGEST_QUERY:
        problem = f"A query has at most {LONGEST_QUERY:,} characters."
        raise QueryError(problem, text[: LONGEST_QUERY + 1], LONGEST_QUERY, LONGEST_QUERY + 1)
    text = _UNSTORABLE.sub(" ", text)
    if text.strip() in ("", "*"):
        return None
    return _Reader(text).read(syntax_tree(text).children[0], "", 0) or NOTHING


class _Reader:
    """Gives the syntax tree its meaning. Bare punctuation reads as None and is left out."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.conditions = 0

    def read(self, node: Tree[Token] | Token, field: str, depth: int) -> Query:
        if isinstance(node, Token):
            return self._leaf(node, field)
        children: list[Any] = node.children
        if node.data in ("any", "all"):
            parts = [self.read(child, field, depth) for child in children]
            return any_of(*parts) if node.data == "any" else all_of(*parts)
        if node.data == "near":
            operands = [self.read(child, field, depth) for child in children[::2]]
            links = zip(children[1::2], pairwise(operands), strict=True)
            return all_of(*(self._near(word, word[5:], *sides) for word, sides in links))
        opener, inner = children[:2]
        if node.data == "scoped":
            return self.read(inner, opener[:-1].lower(), depth)
        if depth == DEEPEST:
            raise self._error(opener, f"Brackets and NOTs nest {DEEPEST} deep at most.")
        part = self.read(inner, field, depth + 1)
        return Not(part) if part and node.data == "negation" else part

    def _leaf(self, token: Token, field: str) -> Query:
        self._count(token)
        quoted = _QUOTED.fullmatch(token) if token.type == "PHRASE" else None
        if quoted:
            value, suffix = _ESCAPED.sub(r"\1", quoted["value"]), quoted["suffix"]
        else:
            value, suffix = str(token), ""
        prefix = suffix == "*" or (value.endswith("*") and not (quoted and field))
        if field not in ("", "title"):
            value = value if quoted else value.rstrip("*")
            try:
                return fields.condition(field, value.strip(), whole=bool(quoted), prefix=prefix)
            except ValueError as error:
                raise self._error(token, str(error)) from None
        if suffix.startswith("~"):
            each = [self._words(token, word, field) for word in value.split()]
            words = [word for word in each if word]
            near = (self._near(token, suffix[1:], *sides) for sides in pairwise(words))
            return all_of(*near) or all_of(*words)
        text = self._words(token, value, field, prefix)
        if not field and value.lower().startswith(("http://", "https://")):
            return any_of(fields.condition("url", value, whole=False, prefix=False), text)
        return text

    def _words(self, token: Token, value: str, field: str, prefix: bool = False) -> Query:
        words = split_words(value)
        if prefix and 0 < len("".join(words)) < SHORTEST_PREFIX and not is_unspaced(words[0]):
            raise self._error(token, f"Give at least {SHORTEST_PREFIX} letters before the *.")
        starts = range(0, max(len(words) - 1, 1), LONGEST_PHRASE - 1) if words else range(0)
        pieces = (
            Words(tuple(words[at : at + LONGEST_PHRASE]), prefix and at == starts[-1], bool(field))
            for at in starts
        )
        return all_of(*pieces)

    def _near(self, token: Token, written: str, left: Query, right: Query) -> Query:
        distance = int(written or DEFAULT_DISTANCE)
        if distance > FARTHEST:
            raise self._error(token, f"Words are near when at most {FARTHEST} lie between them.")
        pairs = []
        for a, b in product(self._choices(token, left), self._choices(token, right)):
            self._count(token)
            pairs.append(Near(a, b, distance, a.title_only or b.title_only))
        return any_of(*pairs)

    def _choices(self, token: Token, side: Query) -> list[Words]:
        if isinstance(side, Words):
            return [side]
        if isinstance(side, Or):
            return [words for part in side.parts for words in self._choices(token, part)]
        raise self._error(token, "NEAR joins words, phrases, or several of those with OR between.")

    def _count(self, token: Token) -> None:
        self.conditions += 1
        if self.conditions > MOST_CONDITIONS:
            raise self._error(token, f"A query has at most {MOST_CONDITIONS} words and filters.")

    def _error(self, token: Token, problem: str) -> QueryError:
        return problem_at(token, self.text, problem)
