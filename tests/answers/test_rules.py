"""The nine rules for a typed answer, tried on what students, word processors and calculators produce."""
# ruff: noqa: E501

import pytest
import sympy

import bayesdrill

R, W, U, B = "right", "wrong", "unreadable", "blank"
NOT_RIGHT = "wrong or unreadable"
BOTH = "en pt"
SYMBOLS = ("M", "d", "k", "n", "c_I", "c_II", "pi_A", "pi_B", "p", "alpha")
OPTIONS = ("spam", "not spam", "Não", "Sim", "A", "B", "C", "D")

# Each row is the kind, the key, the languages, the verdict, and the texts separated by " § ".
# fmt: off
ROWS = [
    # Rule 1: the whole text, never a fragment
    ("probability", "3/7", BOTH, NOT_RIGHT, "not 3/7 § 3/7 + § (3/7 § 3/7) § 3/7 0.2 § 3//7 § 3/7 is wrong § > 3/7 § < 0.43 § != 3/7 § ≠ 3/7 § x ≠ 3/7 § ±3/7 § 3/7 ± 0.2 § -3/7 § 1-3/7 § 3/7! § 0.43.5 § 3/0 § 0/0 § print(3/7) § 0.43e § 3/7; 4/7 § 0.4 3 § menos de 0,43"),
    ("probability", "3/7", BOTH, B, " §   § \u00a0 § \t § \u200b"),
    # Rule 2: spellings
    ("probability", "3/7", BOTH, R, "3/7 § 3 / 7 § 6/14 § 3÷7 § 3⁄7 § 3∕7 § ³⁄₇ § ³/₇ § ３／７ § 1-4/7 § 1 − 4/7 § 1 – 4/7 § (3)/(7) § [3/7] § 3*(1/7) § 3(1/7) § (1/7)3 § 3·1/7 § 3⋅7^-1 § 3×7^(−1) § 3*7**-1 § 3∗7⁻¹ § +3/7 § 3/(3+4) § 3/7. § 3\u00a0/\u202f7 § \u200e3/7"),
    ("probability", "3/7", BOTH, R, r"\frac{3}{7} § \dfrac{3}{7} § \tfrac37 § \frac 3 7 § $\frac{3}{7}$ § $$3/7$$ § \(\frac{3}{7}\) § \[3/7\] § \left(\frac{3}{7}\right) § 3\cdot\frac{1}{7} § 3\times 7^{-1} § 3 \div 7 § 0{,}429 § 42.9\% § 42{,}9\,\% § \approx 0.429 § \boxed{\frac{3}{7}} § {3 \over 7} § 0.4285\ldots § 0.4285\dots § $\frac{3}{7}$."),
    ("probability", "3/7", BOTH, R, "0.429 § 0,429 § .429 § ,429 § 0.43 § 42.9% § 42,9 % § 43% § 43％ § 0.4285... § 0,4285… § 0.429. § ~0.43 § ≅ 0,43 § ≈0.43 § ∼0.43 § ≃ 0.43 § ~= 0.43 § =0.429 § 4.29e-1 § 4,29E-01 § 4.29x10-1 § 4.29 X 10^-1 § 4,29×10⁻¹ § 4.29*10^(-1) § 4,29·10^{-1} § 4.29 × 10−1 § 4.29e−1 § 4.29ᴇ-1 § 0.42857142857142855 § 00.429"),
    ("real", "2/1000", BOTH, R, r"2e-3 § 2E-3 § 2x10-3 § 2×10–3 § 2*10^-3 § 2.0e-03 § 0.2% § 2\times10^{-3} § 2 \cdot 10^{-3} § 2/10^3 § 2/10³ § 2.e-3 § 1/500 § 0,002"),
    ("real", "sqrt(2)", BOTH, R, r"sqrt(2) § SQRT(2) § Sqrt 2 § raiz(2) § RAIZ(2) § √2 § √(2) § \sqrt{2} § \sqrt2 § 2^(1/2) § 2^0.5 § 2^½ § 2/√2 § sqrt(8)/2 § 1.41 § 1,4 § 1.4142"),
    ("real", "exp(-2)/sqrt(2*pi)", BOTH, R, r"exp(-2)/sqrt(2pi) § e^-2/√(2π) § e⁻²/√(2π) § EXP(-2)/SQRT(2*PI) § \frac{1}{\sqrt{2\pi}}e^{-2} § \frac{\exp(-2)}{\sqrt{2 \pi}} § 1/(e^2 sqrt(2 pi)) § (2pi)^(-1/2) e^(-2) § 0.054 § 𝑒^(−2)/√(2𝜋) § \mathrm{e}^{-2}/\sqrt{2\pi} § EXP(-2)/RAIZ(2*PI())"),
    ("real", "log(2)", BOTH, R, r"ln 2 § ln2 § ln(2) § LN(2) § log(2) § Log 2 § \ln 2 § \ln{2} § \log\left(2\right) § -ln(1/2) § ln 4 - ln 2 § ln(4)/2 § ln 6 − ln 3 § 0.693 § 0,69 § log_e(2)"),
    ("real", "3", BOTH, R, r"log2(8) § log_2(8) § log₂8 § log₂(8) § \log_2 8 § \log_{2}(8) § log10(1000) § log₁₀ 1000 § LOG10(1000) § log2 8 § 1.5x2 § 3 x 1 § 3.0 § 3, § 3. § \sqrt[3]{27}"),
    ("real", "3", BOTH, W, "log(1000) § ln 8 § -3 § 3% § 3.04 § 2.96"),
    ("real", "oo", BOTH, R, r"inf § infinity § Infinity § ∞ § +∞ § \infty § infinito § oo"),
    ("real", "oo", BOTH, NOT_RIGHT, "-inf § 1e308 § 0 § inf-inf"),
    ("real", "-oo", BOTH, R, r"-inf § −∞ § -\infty § -infinito"),
    ("real", "5/2", BOTH, R, r"2 1/2 § 2½ § 2 ½ § 2\frac{1}{2} § 5/2 § 2,5 § 250% § 5×½"),
    ("real", "-5/2", BOTH, R, "-2 1/2 § −2½ § – 2,5 § -(5/2) § 5/-2 § ‐2.5 § ‑2.5 § －2.5"),
    ("real", "1", BOTH, W, "2½ § 2 1/2"),
    ("real", "-4", BOTH, R, "-2^2 § -2² § (-2)*2"),
    ("count", "8**15", BOTH, R, "8¹⁵ § 8^15 § 8**15 § 8^{15} § 2^45 § 8ˆ15 § 35184372088832 § 35,184,372,088,832 § 35.184.372.088.832 § 35 184 372 088 832 § 3.52e13 § 3,52 x 10^13 § 3.518×10¹³"),
    ("count", "815", BOTH, W, "8¹⁵ § 814 § 815.4"),
    ("count", "512", BOTH, R, "2^3^2 § 8³ § 8x8x8 § 8 X 64 § 512.0 § 1024/2"),
    ("count", "8**15", BOTH, W, "3.5e13 § 3.53e13 § 35184372088833 § 35200000000000 § 815"),
    # Rule 3: decimal marks
    ("real", "1234.5", BOTH, R, "1,234.5 § 1.234,5 § 1 234,5 § 1\u202f234.5 § 1234,5 § 1.234e3 § 1,234e3 § 1,234 x 10^3 § 1234"),
    ("real", "1234.5", BOTH, U, "12,34.5 § 1.23.4,5 § 12 34,5 § 1,2,3 § 1,234,5 § 1.234.5"),
    ("real", "1.234", "en", R, "1.234 § 1,23 § 1,2340"),
    ("real", "1.234", "en", U, "1,234 § 12,340 § 123,400 § 1,234/1"),
    ("real", "1.234", "pt", R, "1,234 § 1.23 § 1.2340"),
    ("real", "1.234", "pt", U, "1.234 § 12.340 § 123.400"),
    ("real", "1234", "en", W, "1.234"),
    ("real", "1234", "en", U, "1,234"),
    ("real", "1234", "pt", W, "1,234"),
    ("real", "-1.234", BOTH, R, "-1.234 § -1,234 § −1,234 § − 1.234"),
    ("real", "-1234", BOTH, W, "-1.234 § -1,234"),
    ("real", "0.125", BOTH, R, "0.125 § 0,125 § 12.500% § 12,500 % § 1.250e-1 § 1,250×10⁻¹"),
    ("real", "1234.567", BOTH, R, "1234.567 § 1234,567"),
    ("probability", "1", BOTH, R, "1 § 1.000 § 1,000 § 100% § 1.0 § 7/7 § 100,000%"),
    ("count", "1024", BOTH, R, "1,024 § 1.024 § 1 024 § 1024 § 1024. § 1\\,024 § 1{,}024"),
    ("count", "1000", "en", R, "1,000 § 1e3 § 10³"),
    ("count", "1000", "en", U, "1.000 § 12.000"),
    ("count", "1000", "pt", R, "1.000"),
    ("count", "1000", "pt", U, "1,000 § 12,000"),
    ("count", "1000000", BOTH, R, "1,000,000 § 1.000.000 § 1 000 000 § 1e6 § 1.00e6 § 10^6"),
    ("count", "1000000", BOTH, U, "10,00,000 § 1000 000 § 1.000.00"),
    # Rules 4 and 5: exact forms and decimals
    ("probability", "21/52", BOTH, W, "20/50 § 2/5 § 404/1000 § 0.41 § 0.39 § 40.4 § 0.404% § 0 § 1"),
    ("probability", "21/52", BOTH, R, "42/104 § 0.40 § 0.4 § 40% § 0.404 § 20.0/50 § 0.407"),
    ("real", "2975", BOTH, R, "2980 § 2975 § 2970 § 3000 § 2.98e3 § 3.0e3 § 5950/2 § ~2980"),
    ("real", "2975", BOTH, W, "2900 § 5960/2 § 2979+1 § 3010"),
    ("real", "pi", BOTH, W, "22/7 § 355/113 § sqrt(10) § 3 § 3.2"),
    ("real", "1/2", BOTH, R, "0.505 § 0.495 § 50.5% § 4.95e-1 § 1.01/2"),
    ("real", "1/2", BOTH, W, "0.5050000000000000000001 § 0.4949999999999999999999 § 101/200 § 0.51 § 0.49"),
    ("real", "0.1049", BOTH, R, "0.10 § 0.105 § 10% § 1.0e-1"),
    ("real", "0.1049", BOTH, W, "0.1 § 0.11 § 0.100 § 1e-1 § 10.0%"),
    ("real", "0.125", BOTH, R, "0.13 § 13% § ⅛"),
    ("real", "10**-300", BOTH, W, "0 § 0.0 § 0.000 § 1e-301 § 1.02e-300"),
    ("real", "10**-400", BOTH, R, "1e-400 § 10^-400 § 1.005e-400"),
    ("real", "0", BOTH, R, "0 § 0.0 § -0 § 0% § 0/5 § ln 1 § 0,000"),
    ("real", "0", BOTH, W, "1e-300 § 0.001"),
    # Rule 6: narrower
    ("probability", "0.9975", BOTH, R, "0.998 § 0.997 § 0.9985 § 0.9965 § 99.75% § 399/400"),
    ("probability", "0.9975", BOTH, W, "1 § 1.0 § 1.00 § 0.99 § 0.996 § 0.999 § 100%"),
    ("probability", "1", BOTH, W, "0.999 § 0.9999999 § 99.99% § 1.001"),
    ("probability", "0.99", BOTH, R, "0.985 § 0.995"),
    ("log_score", "-23.456", BOTH, R, "-23.5 § -23.46 § -23.41 § -23,456 § -23.506"),
    ("log_score", "-23.456", BOTH, W, "-23 § -23.4 § -23.3 § 23.46 § -23.51"),
    ("log_score", "-234.56", BOTH, R, "-235 § -234.6"),
    ("log_score", "-234.56", BOTH, W, "-234 § -230 § -235.0"),
    ("log_score", "log(3/70)", BOTH, R, "ln(3/70) § ln 3 - ln 70 § ln(0.3) + ln(1/7) § -3.15"),
    ("count", "999999", BOTH, W, "1.00e6 § 1000000 § 9.99e5"),
    ("count", "1048576", BOTH, R, "1.05e6 § 1,05 × 10⁶ § 1.049e6 § 1,048e6*0+2^20"),
    ("count", "1048576", BOTH, W, "1.0e6 § 1e6 § 1.04e6 § 1050000 § 1,048,575"),
    # Rule 7: chains and alternatives
    ("probability", "3/7", BOTH, R, r"P(A|B) = 3/7 ≈ 0,43 § 3/7=0.429=42.9% § 0.43 = 3/7 § p = 3/7 § P(spam | free, win) = 3/7 § P(Y=1|X=0) = 3/7 § 0.3/0.7 = 0.4286 § 3/7 ~ 0.43 § 3/7 ≅ 43% § 3/7 (0,43) § 3/7 (≈ 0.43) § 0.429 (42.9%) § P(A \mid B) = \frac{3}{7} \approx 0.43 § 3/7 ≈ 0.4 § P(não|sol) = 3/7 § 3/7 = 0.428"),
    ("probability", "3/7", BOTH, NOT_RIGHT, "3/7 = 0.7 § 0.7 = 3/7 § 3/7 or 4/7 § 0.43 ou 0.57 § 0.43, 0.57 § 0.43 / 0.57 § 3/7 = 4/7 § 0.43 | 0.57 § 0.43 and 0.57 § 0,43 e 0,57 § 3/7 or 3/7 § 3/7 (0.57) § 1 - P(A) = 0.57 § 0.4-0.5 § P(A) = 0.43, P(B) = 0.57 § 0.57 or p = 0.43 § 3/7 = 0 § 3/7 = 1 § 3/7 = 0.5"),
    ("probability", "3/20", BOTH, R, "1/2 (0.3) § (0.5)(0.3)"),
    ("probability", "1/2", BOTH, W, "1/2 (0.3)"),
    ("probability", "3/8", BOTH, R, "3/8 = 0.375 § 3/8 = 0,375 = 37,5%"),
    ("count", "1024", BOTH, R, "2^10 = 1024 § N = 4^5 = 1,024"),
    ("count", "1024", BOTH, NOT_RIGHT, "2^10 = 1023 § 2^10 = 1020 § 1024 or 1023"),
    ("probability", "3/7", BOTH, R, r"0.43 (3/7) § 43% (3/7) § p = 3/7 (0,43) § P(A|B) = 6/14 = 3/7 (42.9%) § 3/7 (0.42) § 3⌟7 § 3┘7 § p &= 3/7 \\ § 0,43,"),
    ("probability", "3/7", BOTH, NOT_RIGHT, "p /= 0.43 § p =/= 0.43 § less than: 0.43 § menor que: 0,43 § at most = 0.43 § 3/7 (0.4) § 3/0 (0.43)"),
    ("probability", "6/25", BOTH, R, "1/2 (0.48) § 0.48 (1/2) § 0.5 (48%) § 0.4 (0.6)"),
    ("probability", "1/4", BOTH, R, "0.5 (0.5) § 0.5 (1 - 0.5) § 1/2 (1/2)"),
    ("probability", "0", BOTH, R, "0/5 (0.0) § 0% (0/5)"),
    ("real", "log(1/2)", BOTH, R, "ln 1/2 § ln ½ § ln(3/6) § ln 1/4 + ln 2"),
    ("real", "log(3/70)", BOTH, U, "ln 3/70 § log2 3/70"),
    ("real", "log(3)/2", BOTH, R, "ln 3 / 2 § ln(3)/2 § (ln 3)/2"),
    ("real", "1234", BOTH, R, "£1234 § $1,234.00 § R$1.234,00"),
    # Lists of members, and of values
    ("set", "A B", BOTH, R, r"{A,B} § B, A § A e B § \{A, B\} § MB(C) = {A, B} § a and b"),
    ("set", "A B", BOTH, NOT_RIGHT, "A § A, B, C § A or B § {} § not A, B"),
    ("order", "B A C", BOTH, R, "B, A, C § B → A → C § (B; A; C)"),
    ("order", "B A C", BOTH, NOT_RIGHT, "A, B, C § B, A § B, A, C, C"),
    ("list", "1/4 3/4", BOTH, R, "(1/4; 3/4) § 1/4;3/4; § 0,25 ; 0,75. § 25%; ¾"),
    ("list", "1/4 3/4", BOTH, NOT_RIGHT, "3/4; 1/4 § 1/4 § 1/4; 3/4; 0 § ; 3/4"),
    # Formulas
    ("formula", "k*n", BOTH, W, " § ".join(["9^9999/7^9999+" * 35 + "k", "k^n-k^n+" * 62 + "n"])),
    ("formula", "M**d", BOTH, R, "M^d § M**d § m^D § M^{d} § $M^d$ § Mᵈ § M^d. § exp(d ln M) § N = M^d § M*M^(d-1) § 𝑀^𝑑"),
    ("formula", "M**d", BOTH, NOT_RIGHT, "d^M § Md § M*d § M^d - 1 § M^2 § M^d or d^M § M^d = d^M § M^x § 1.001 M^d + 1"),
    ("formula", "k*(2**d-1)", BOTH, R, r"k(2^d-1) § k 2^d - k § (2^d − 1)k § k·(2ᵈ−1) § k\left(2^{d}-1\right) § k × (2^d - 1) § k[2^d-1]"),
    ("formula", "2*k*d+k-1", BOTH, R, "2kd+k-1 § 2dk + (k-1) § k(2d+1)-1 § 2 k d + k - 1"),
    ("formula", "c_I/(c_I+c_II)", BOTH, R, r"c_I/(c_I+c_II) § cI/(cI+cII) § C_i/(C_i+C_ii) § \frac{c_I}{c_I+c_{II}} § 1/(1+c_II/c_I) § \frac{c_{\text{I}}}{c_{\mathrm{I}}+c_{II}}"),
    ("formula", "c_I/(c_I+c_II)", BOTH, W, "c_I/c_I+c_II § c_II/(c_I+c_II) § 1/2"),
    ("formula", "c_I*pi_A/(c_II*pi_B)", BOTH, R, r"c_I pi_A/(c_II pi_B) § (c_I/c_II)(π_A/π_B) § \frac{c_I\pi_A}{c_{II}\pi_B} § cI*piA/cII/piB"),
    ("formula", "(k+alpha)/(n+2*alpha)", BOTH, R, r"(k+α)/(n+2α) § \frac{k+\alpha}{n+2\alpha} § (k+ALPHA)/(n+2alpha)"),
    ("formula", "n/2", BOTH, R, "0.5n § 0,5*n § ½n § sqrt(n^2)/2"),
    ("formula", "n+1000", BOTH, W, "n+1001 § n+999"),
    ("formula", "log(p/(1-p))", BOTH, R, "ln(p/(1-p)) § -ln((1-p)/p) § ln p - ln(1-p)"),
    # Rule 8: labels and quads
    ("label", "not spam", BOTH, R, "not spam § NOT SPAM § Not  Spam § “not spam” § 'not spam' § notspam § not\u00a0spam § «not spam» § not spam. § `not spam`"),
    ("label", "spam", BOTH, W, "not spam § “Not spam”"),
    ("label", "spam", BOTH, NOT_RIGHT, "spa § spam or not spam § spammy § no spam § spam/not spam § ¬spam § ~spam § !spam § -spam § não spam"),
    ("label", "Não", BOTH, R, "nao § NÃO § Na\u0303o § ‘não’ § Não."),
    ("quad", "TFFT", BOTH, R, "TFFT § VFFV § tfft § T F F T § T,F,F,T § V; F; F; V § V-F-F-V § T/F/F/T § true false false true § Verdadeiro, falso, falso, verdadeiro § TrueFalseFalseTrue § [T, F, F, T] § VFFV. § V – F – F – V § (V)(F)(F)(V) § True, False, False and True"),
    ("quad", "TFFT", BOTH, W, "TFFF § FTTF § V V V V § TFFT or TFFF"),
    ("quad", "TFFT", BOTH, U, "TFF § TFFTT § TFXT"),
    ("quad", "TFFT", BOTH, B, "TF?T § T F _ T § ???? § V,?,F,V § ____"),
    # Rule 9: limits
    ("real", "1", BOTH, R, " § ".join(["1." + "0" * 498, "(" * 30 + "1" + ")" * 30, "10^9999/10^9999"])),
    ("real", "1", BOTH, U, " § ".join(["1." + "0" * 499, "(" * 31 + "1" + ")" * 31, "10^10001/10^10001", "9^9^9", "1e99999", "1e-99999", "exp(10^9)", "2^2^2^2^2^2", "0.1^99999"])),
]
# fmt: on


def cases():
    for kind, key, langs, verdict, texts in ROWS:
        for typed in texts.split(" § "):
            yield pytest.param(kind, key, langs, typed, verdict, id=f"{kind} {key}: {typed[:40]}")


@pytest.mark.parametrize(("kind", "key", "langs", "typed", "verdict"), list(cases()))
def test_the_rules_give_the_verdict(kind, key, langs, typed, verdict):
    names = {name: sympy.Symbol(name, positive=True) for name in SYMBOLS}
    if kind in ("label", "quad"):
        expected = key
    elif kind in ("set", "order", "list"):
        expected = [sympy.Rational(entry) if kind == "list" else entry for entry in key.split()]
    else:
        expected = sympy.sympify(key, names, rational=True)
    settings = {"options": OPTIONS} if kind in ("label", "set", "order") else {}
    for lang in langs.split():
        result = bayesdrill.judge(typed, expected, kind=kind, lang=lang, **settings)
        assert result.verdict in verdict.split(" or "), (lang, result)
