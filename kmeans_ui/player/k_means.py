"""k-means as the player shows it. Formulas are MathML, which browsers typeset themselves."""

import inspect

from kmeans_core import lloyd
from kmeans_ui.player.reel import Method, Phase
from kmeans_ui.texts import Texts


def _signs(signs: str) -> str:
    return "".join(f'<mo stretchy="false">{sign}</mo>' for sign in signs)


def _sub(letter: str, indices: str) -> str:
    below = "".join(f"<mi>{index}</mi>" for index in indices)
    return f"<msub><mi>{letter}</mi><mrow>{below}</mrow></msub>"


def _sum(index: str) -> str:
    return f"<msub><mo>∑</mo><mi>{index}</mi></msub>"


def _over(top: str, bottom: str) -> str:
    return f"<mfrac><mrow>{top}</mrow><mrow>{bottom}</mrow></mfrac>"


def _squared_distance(index: str) -> str:
    bar = '<mo stretchy="false" lspace="0" rspace="0">‖</mo>'
    return f"<msup><mrow>{bar}{_X}{_signs('−')}{_sub('μ', index)}{bar}</mrow><mn>2</mn></msup>"


def _math(*parts: str) -> str:
    return f'<math display="block">{"".join(parts)}</math>'


_X, _R, _MU, _L = _sub("x", "i"), _sub("r", "ik"), _sub("μ", "k"), "<mi>L</mi>"
_IS = _signs("=")
_PARTIAL = '<mi mathvariant="normal">∂</mi>'
_ARGMIN = '<munder><mi>argmin</mi><mi>j</mi></munder><mspace width="0.2em"/>'

_SCORE = _math(_L, _IS, _sum("i"), _sum("k"), _R, _squared_distance("k"))
_MEAN = _math(_MU, _IS, _over(_sum("i") + _R + _X, _sum("i") + _R))

_FORMULAS = {
    "init": _SCORE,
    "assign": _math(
        _R, _IS, "<mn>1</mn>", _signs("⇔"), "<mi>k</mi>", _IS, _ARGMIN, _squared_distance("j")
    ),
    "update": _MEAN,
}

_DERIVATION = [
    _SCORE,
    _math(
        *(_over(_PARTIAL + _L, _PARTIAL + _MU), _IS, "<mn>2</mn>", _sum("i"), _R),
        *(_signs("("), _MU, _signs("−"), _X, _signs(")"), _IS, "<mn>0</mn>"),
    ),
    _MEAN,
]


_CODE = inspect.getsource(lloyd)
_LINES = {"init": "def half_steps(", "assign": "= assign(", "update": "= update("}


def _line_of(words: str) -> int:
    return _CODE[: _CODE.index(words)].count("\n")


def k_means(text: Texts) -> Method:
    def phase(name: str, **shows: bool) -> Phase:
        title, button = text(f"method.{name}.name"), text(f"method.{name}.next")
        if name not in _FORMULAS:
            return Phase(title, button)
        words, about = text(f"method.{name}.words"), text(f"method.{name}.formula")
        return Phase(title, button, words, _FORMULAS[name], about, _line_of(_LINES[name]), **shows)

    return Method(
        {
            "assign": phase("assign", relabels=True),
            "update": phase("update", moves=True),
            **{name: phase(name) for name in ("init", "pick", "end")},
        },
        text("method.objective"),
        text("method.about"),
        text("player.step_axis"),
        question=text("method.why_the_mean"),
        derivation=tuple(
            (text(f"method.derivation_{i}"), line) for i, line in enumerate(_DERIVATION)
        ),
        code=_CODE,
        last_line=_line_of("return\n"),
    )
