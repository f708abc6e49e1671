"""A lesson's Markdown as HTML that can refer to nothing but its own formulae."""

import html
import re
from collections.abc import Callable
from functools import cache
from typing import Final, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

MAX_FORMULA: Final = 400  # characters
_MOST_NESTED: Final = 4  # the typesetter's time grows steeply with depth
_MOST_STRUCTURES: Final = 12

# "$5 and $6" is no formula: the dollars must touch it, and no digit may follow.
_FORMULA = re.compile(r"\$\$([^$]+)\$\$|\$(?!\s)([^$`]+)(?<![\s\\])\$(?!\d)")
_TOKEN = re.compile(r"\\(?:begin|end)\{[a-z]*\}|\\[a-zA-Z]+|\\\\\s*\[|\\.|.", re.DOTALL)
_XML = re.compile(r"<[/!?]|/>|&#")  # the typesetter pastes \text{…} into MathML unescaped
_ARRAYS = ("matrix", "pmatrix", "bmatrix", "cases")
_OPENERS = {"{", r"\left", *(rf"\begin{{{name}}}" for name in _ARRAYS)}
_CLOSERS = {"}", r"\right", *(rf"\end{{{name}}}" for name in _ARRAYS)}


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


_STRUCTURES = _commands("frac tfrac dfrac binom sqrt hat bar tilde vec dot overline")
# Nothing here defines a macro, takes a length or names a file.
_SYMBOLS = _commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu
    xi pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi
    Psi Omega ell nabla partial infty top perp prime sum prod int cdot cdots ldots dots vdots
    ddots times div pm mp circ ast star odot le leq ge geq ne neq ll gg approx sim simeq equiv
    propto in notin subset subseteq cup cap forall exists mid to gets leftarrow rightarrow mapsto
    Rightarrow Leftarrow Leftrightarrow iff implies langle rangle lVert rVert lvert rvert lfloor
    rfloor lceil rceil log ln exp sin cos tan tanh min max arg det lim text operatorname mathrm
    mathbf mathit mathsf mathcal mathbb boldsymbol displaystyle quad qquad , ; : ! | { } %"""
) | {"\\ ", "\\\\"}


class Formula(NamedTuple):
    latex: str
    display: bool  # on a line of its own


def objection_to(latex: str) -> str:
    """Why this formula is not typeset, or nothing if it is safe to."""
    if len(latex) > MAX_FORMULA:
        return f"longer than {MAX_FORMULA} characters"
    if _XML.search(latex):
        return "markup is not allowed"
    depth = structures = 0
    for token in _TOKEN.findall(latex):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        structures += token in _STRUCTURES
        if depth < 0:
            break
        if depth > _MOST_NESTED or structures > _MOST_STRUCTURES:
            return "too deeply nested"
        if token[0] == "\\" and token not in _SYMBOLS | _STRUCTURES | _OPENERS | _CLOSERS:
            return f"{token} is not known"
    return "its brackets do not match" if depth else ""


def to_html(markdown: str, show: Callable[[Formula], str]) -> str:
    """`show` gives a formula's HTML. Images, links and HTML stay the text that was typed."""
    tokens = _parser().parse(markdown)
    for token in (child for block in tokens for child in block.children or ()):
        if token.type == "formula":
            token.type, token.content = "html_inline", show(token.meta["formula"])
    text: str = _parser().renderer.render(tokens, _parser().options, {})
    return text


def formulae_in(markdown: str) -> list[Formula]:
    blocks = _parser().parse(markdown)
    return [t.meta["formula"] for b in blocks for t in b.children or () if t.type == "formula"]


def as_code(formula: Formula, objection: str) -> str:
    return f"<code>{html.escape(formula.latex)}</code> <i>({html.escape(objection)})</i>"


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 8}).enable("table")
    parser.disable(["image", "link", "autolink", "reference", "html_inline", "html_block"])
    parser.inline.ruler.before("escape", "formula", _formula)
    return parser


def _formula(state: StateInline, silent: bool) -> bool:
    if not (match := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        latex = " ".join((match[1] or match[2]).split())
        state.push("formula", "", 0).meta["formula"] = Formula(latex, bool(match[1]))
    state.pos = match.end()
    return True
