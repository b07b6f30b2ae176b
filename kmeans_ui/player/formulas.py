"""The formulas, in MathML: browsers typeset it themselves, in a saved page too."""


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

_DISTORTION = _math(_L, _IS, _sum("i"), _sum("k"), _R, _squared_distance("k"))
_MEAN = _math(_MU, _IS, _over(_sum("i") + _R + _X, _sum("i") + _R))

FORMULAS = {
    "init": _DISTORTION,
    "assign": _math(
        _R, _IS, "<mn>1</mn>", _signs("⇔"), "<mi>k</mi>", _IS, _ARGMIN, _squared_distance("j")
    ),
    "update": _MEAN,
}

# Line i follows the text `player.derivation_<i>`.
DERIVATION = [
    _DISTORTION,
    _math(
        *(_over(_PARTIAL + _L, _PARTIAL + _MU), _IS, "<mn>2</mn>", _sum("i"), _R),
        *(_signs("("), _MU, _signs("−"), _X, _signs(")"), _IS, "<mn>0</mn>"),
    ),
    _MEAN,
]
