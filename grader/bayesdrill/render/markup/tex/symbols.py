"""The TeX commands that formulas may use."""

from bayesdrill.render.markup.tex.tree import Atom, Font, Role

_SIGNS: dict[Role, str] = {
    "letter": """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
        lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ chi χ
        psi ψ omega ω ell ℓ""",
    "plain": """Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω infty ∞ partial ∂
        nabla ∇ neg ¬ lnot ¬ forall ∀ exists ∃ emptyset ∅ varnothing ∅ top ⊤ bot ⊥ prime ′ dots … ldots … dotsc …
        cdots ⋯ dotsb ⋯ vdots ⋮ ddots ⋱ checkmark ✓ square □ Box □ triangle △ angle ∠ dagger † % % $ $ # # & & _ _
        backslash \\ | ‖ Vert ‖ vert |""",
    "binary": """times × cdot ⋅ div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ∘ bullet ∙ cap ∩ cup ∪ setminus ∖ wedge ∧ land ∧
        vee ∨ lor ∨ oplus ⊕ otimes ⊗ odot ⊙ veebar ⊻""",
    "relation": """le ≤ leq ≤ leqslant ⩽ ge ≥ geq ≥ geqslant ⩾ lt < gt > ne ≠ neq ≠ approx ≈ sim ∼ simeq ≃ cong ≅
        equiv ≡ propto ∝ ll ≪ gg ≫ gtrless ≷ lessgtr ≶ lesssim ≲ gtrsim ≳ prec ≺ succ ≻ triangleq ≜ in ∈ notin ∉ ni ∋
        subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇ mid ∣ nmid ∤ parallel ∥ perp ⊥ to → rightarrow → leftarrow ← gets ←
        leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ implies ⟹ impliedby ⟸ iff ⟺ mapsto ↦ uparrow ↑
        downarrow ↓ longrightarrow ⟶ longleftarrow ⟵ Longrightarrow ⟹ Longleftrightarrow ⟺ therefore ∴ models ⊨""",
    "open": "{ { lbrace { lbrack [ langle ⟨ lfloor ⌊ lceil ⌈ lvert | lVert ‖",
    "close": "} } rbrace } rbrack ] rangle ⟩ rfloor ⌋ rceil ⌉ rvert | rVert ‖",
    "comma": "colon :",
    "large": "sum ∑ prod ∏ int ∫ iint ∬ bigcup ⋃ bigcap ⋂ bigvee ⋁ bigwedge ⋀",
}
_FUNCTIONS = "log ln lg exp sin cos tan sinh cosh tanh arcsin arccos arctan arg det dim deg gcd Pr"

COMMANDS: dict[str, Atom] = {
    **{
        name: Atom(role, sign, "\\" + name)
        for role, listing in _SIGNS.items()
        for name, sign in zip(listing.split()[::2], listing.split()[1::2], strict=True)
    },
    **{name: Atom("function", name) for name in _FUNCTIONS.split()},
    **{name: Atom("limit", name) for name in ("max", "min", "lim", "sup", "inf")},
    "argmax": Atom("limit", "arg max"),
    "argmin": Atom("limit", "arg min"),
    "bmod": Atom("binary", "mod", r"\bmod"),
    "coloneqq": Atom("relation", "≔", ":="),
    "indep": Atom("relation", "⫫", r"\perp\!\!\!\perp"),
}

_KEYS: dict[Role, str] = {"binary": "+", "relation": "=<>:", "open": "([", "close": ")]", "comma": ",;", "plain": "|"}
CHARACTERS: dict[str, Atom] = {
    **{atom.text: atom for atom in COMMANDS.values() if not atom.text.isascii()},
    **{key: Atom(role, key, key) for role, keys in _KEYS.items() for key in keys},
    **dict.fromkeys("-−", Atom("binary", "−", "-")),
    "·": COMMANDS["cdot"],
    "*": COMMANDS["ast"],
    "%": COMMANDS["%"],
    "'": Atom("plain", "′", "'"),
}

NEGATIONS = {"=": "≠", "∈": "∉", "∣": "∤", "≡": "≢", "≈": "≉", "⊂": "⊄", "⊆": "⊈", "⇒": "⇏", "→": "↛", "∼": "≁"}
SPACES = {",": 0.17, ":": 0.22, ">": 0.22, ";": 0.28, " ": 0.33, "!": -0.17, "enspace": 0.5, "quad": 1.0, "qquad": 2.0}
FRACTIONS = ("frac", "dfrac", "tfrac", "binom")
MARKS = {
    "hat": "\u0302",
    "widehat": "\u0302",
    "tilde": "\u0303",
    "widetilde": "\u0303",
    "bar": "\u0304",
    "overline": "\u0305",
    "dot": "\u0307",
    "vec": "\u20d7",
    "underline": "",
    "underbrace": "",
    "overbrace": "",
    "boxed": "",
}
FONTS: dict[str, Font] = {
    "mathrm": "mathrm",
    "mathit": "mathit",
    "mathbf": "mathbf",
    "boldsymbol": "boldsymbol",
    "bm": "boldsymbol",
    "mathcal": "mathcal",
    "mathbb": "mathbb",
    "mathsf": "mathsf",
    "mathtt": "mathtt",
}
TEXT_FONTS: dict[str, Font] = {
    "text": "",
    "textrm": "",
    "textnormal": "",
    "mbox": "",
    "textit": "mathit",
    "emph": "mathit",
    "textbf": "mathbf",
    "textsf": "mathsf",
    "texttt": "mathtt",
}
TEXT_COMMANDS = {
    **{sign: sign for sign in "{}$%&#_ "},
    ",": "\u202f",
    ";": " ",
    "quad": "\u2003",
    "dots": "…",
    "ldots": "…",
    "textbackslash": "\\",
    "textasciicircum": "^",
    "textasciitilde": "~",
}
# These only fine-tune sizes and places, which each output chooses for itself.
IGNORED = {"displaystyle", "textstyle", "limits", "nolimits", "middle", "nonumber", "notag", "hline", "allowbreak"} | {
    size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
# Left bracket, alignment of the columns (repeated as needed), right bracket.
ENVIRONMENTS = {
    "aligned": ("", "rl", ""),
    "gathered": ("", "c", ""),
    "cases": ("{", "l", ""),
    "array": ("", "c", ""),
    "matrix": ("", "c", ""),
    "pmatrix": ("(", "c", ")"),
    "bmatrix": ("[", "c", "]"),
    "vmatrix": ("|", "c", "|"),
}
