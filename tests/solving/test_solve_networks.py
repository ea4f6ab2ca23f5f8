"""`solve network`, and reading BIF."""

import gzip
import re
import warnings
from random import Random

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.solving.bif import read_bif
from solver import EXAMPLES, NETWORKS, decimals, exact, printed, refusal, results, saved

GARDEN = EXAMPLES / "garden.bif"
CLEAN = GARDEN.read_text(encoding="utf-8")
WET_ROWS = CLEAN[CLEAN.index("(yes, on)") : CLEAN.index("}\nprobability ( Slip")]
WET_TABLE = "table 1, 0.9, 0.8, 0, 0, 0.1, 0.2, 1;\n"


def pgmpy_posterior(text, query, given):
    with warnings.catch_warnings(action="ignore"):
        from pgmpy.inference import VariableElimination
        from pgmpy.readwrite import BIFReader

    found = VariableElimination(BIFReader(string=text).get_model()).query([query], given, show_progress=False)
    return [p for _, p in sorted(zip(found.state_names[query], found.values, strict=True))]


@pytest.mark.parametrize(
    ("name", "query", "given"),
    [
        ("asia", "lung", {"xray": "yes", "dysp": "no"}),
        ("child", "Disease", {"CO2Report": ">=7.5", "LowerBodyO2": "<5", "XrayReport": "Asy/Patchy"}),
        ("alarm", "HYPOVOLEMIA", {"BP": "LOW", "CVP": "HIGH", "HRBP": "HIGH", "EXPCO2": "LOW", "PAP": "NORMAL"}),
    ],
)
def test_published_networks_agree_with_pgmpy(name, query, given):
    path = NETWORKS / f"{name}.bif.gz"
    found = results("network", path, "--query", query, "--given", *map("=".join, given.items()))
    expected = pgmpy_posterior(gzip.decompress(path.read_bytes()).decode(), query, given)
    assert decimals(found["posterior"]) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("options", ["", "--method enumeration", "--order wet,hose", "--order Hose,Wet"])
def test_every_method_gives_the_same_answer(options):
    found = results("network", GARDEN, "--query", "rain", "--given", "Slip=YES", *options.split())
    assert exact(found["posterior"]) == {"yes": "111/223", "no": "112/223"}


def test_no_evidence_gives_the_marginal():
    assert exact(results("network", GARDEN, "--query", "Wet")["posterior"])["yes"] == "123/500"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff// a garden {\n/* two\nlines */" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("}; }", '}; property position = "(1; 2)" ; }').replace(
            "{ }", "{ // by\n property site http://a.example; }"
        ),
        CLEAN.replace("Wet | Rain, Hose", '"Wet" "Rain" "Hose"').replace("{ on, off }", '{ "on" "off" }'),
        CLEAN.replace("(no, off)", "default").replace("0.9, 0.1", "9e-1 1E-1"),
        CLEAN.replace(WET_ROWS, WET_TABLE),
        CLEAN.replace("0.2, 0.8", "0.20000002, 0.80000008"),
    ],
)
def test_other_ways_of_writing_a_file(tmp_path, text):
    assert read_bif(saved(tmp_path, text)) == read_bif(GARDEN)


def test_a_whole_table_is_read_as_pgmpy_reads_it():
    expected = pgmpy_posterior(
        CLEAN.replace(WET_ROWS, WET_TABLE).replace("{ ", "{\n").replace("; }", ";\n}"), "Rain", {"Wet": "yes"}
    )
    assert float(read_bif(GARDEN)[0].posterior("Rain", {"Wet": "yes"})["yes"]) == pytest.approx(expected[1])


def test_values_may_hold_spaces(tmp_path):
    assert read_bif(saved(tmp_path, CLEAN.replace("off", "shut off")))[0]["Hose"].values == ("on", "shut off")


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("0.9, 0.1", "0.9, 0.2", 10, "sum to 1.1"),
        ("0.9, 0.1", "0.95, 0.04", 10, "sum to 0.99"),
        ("0.9, 0.1", "0.9, 0.09", 10, "sum to 0.99"),
        ("0.9, 0.1", "0, 0", 10, "sum to 0"),
        ("0.9, 0.1", "1.1, -0.1", 10, "must be probabilities"),
        ("0.9, 0.1", "0,9, 0,1", 10, "take a point"),
        ("0.9, 0.1", "0.9, nan", 10, "not a finite number"),
        ("0.9, 0.1;", "0.9, 0.1", 10, "ending in ;"),
        ("(yes, off)", "(yes, of)", 10, "Did you mean 'off'"),
        ("(yes, off)", "(yes)", 10, "each parent"),
        ("(yes, off)", "(yes, on)", 10, "second row"),
        ("(yes, off) 0.9, 0.1;", "", 8, r"no row for \(yes, off\)"),
        ("| Rain,", "| Rian,", 8, "Did you mean 'Rain'"),
        ("{ on, off }", "{ on, on }", 3, "2 different values"),
        ("variable Slip", "variable Wet", 5, "declared twice"),
        ("( Hose )", "( Rain )", 7, "second probability block"),
        ("probability ( Hose ) { table 0.1, 0.9; }", "", 3, "no probability block"),
        ("0.95;\n}", "0.95;", 14, "expected a network"),
        ("( Rain ) { table", "( Rain | Slip ) { default", None, "cycle"),
        ("| Rain,", "| Rain, Rain,", 8, "names a variable twice"),
        ("| Rain,", "|" + " Rain," * 30, 8, "limit of 30 parents"),
        ("0.9, 0.1", "0.9, 0.1" + "0" * 498, 10, "limit of 500 characters"),
        pytest.param("{ on, off }", "{ on, off }" + " " * 200_000 + "x", 3, "write a variable as", id="long gap"),
        (CLEAN, "<BIF/>", None, "XML"),
        (CLEAN, "net\n{\n}\nnode Rain {}", None, "seems to be a Hugin network"),
        (CLEAN, "sky,sail\nclear,yes", None, "seems to be a table"),
        (CLEAN, "// nothing", None, "no variable"),
    ],
)
def test_faults_in_a_file_are_placed(tmp_path, old, new, line, message):
    with pytest.raises(UserError, match=message) as error:
        read_bif(saved(tmp_path, CLEAN.replace(old, new)))
    assert error.value.line == line


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--query Rian", "Did you mean 'Rain'?"),
        ("--query Rain --given Hose=of", "Did you mean 'off'?"),
        ("--query Rain --given Rain=yes", "both asked for and given"),
        ("--query Slip --order Wet", "must name each"),
        ("--query Slip --given Rain=no Hose=off Wet=yes", "probability 0"),
    ],
)
def test_slips_are_named(options, message):
    assert message in refusal("network", GARDEN, *options.split())


def test_a_file_at_the_limits_is_read(tmp_path):
    parents = [f"P{number}" for number in range(30)]
    text = "".join(
        f"variable {it} {{ type discrete [1] {{ a }}; }} probability ({it}) {{ table 1; }}" for it in parents
    )
    text += f"variable X {{ type discrete [2] {{ y, n }}; }} probability (X | {', '.join(parents)}) "
    path = saved(tmp_path, text + f"{{ default 0.25{'0' * 496}, 0.75; }}")
    assert read_bif(path)[0]["X"].parents == tuple(parents)


def test_what_cannot_finish_is_refused():
    assert "width" in refusal("network", NETWORKS / "alarm.bif.gz", "--query", "BP", "--method", "enumeration")


@pytest.mark.parametrize("third", ["0.33", "0.3333", "0.33334", "3.333e-1"])
def test_rounded_rows_are_scaled_with_a_note(tmp_path, third):
    text = "variable Die { type discrete [3] { a, b, c }; }\n"
    path = saved(tmp_path, text + f"probability (Die) {{ table {third}, {third}, {third}; }}")
    found = results("network", path, "--query", "Die")
    assert exact(found["posterior"]) == dict.fromkeys("abc", "1/3")
    assert "line 2" in found["notes"][0]
    assert "by rounding" in printed("network", path, "--query", "Die")


@pytest.mark.parametrize(
    ("count", "rows", "message"),
    [(21, "default 0.5, 0.5;", "with 21 parents, the table of X has 4,194,304 entries"), (20, "", "has no row for")],
)
def test_a_vast_table_is_refused_before_it_is_built(tmp_path, count, rows, message):
    with pytest.raises(UserError, match=message):
        read_bif(saved(tmp_path, roots(count) + binary("X", root_names(count), rows)))


def binary(name, parents=(), rows="default 0.3, 0.7;"):
    return f"variable {name} {{ type discrete [2] {{ y, n }}; }} probability ({name} | {', '.join(parents)}) {{{rows}}}"


def root_names(count):
    return [f"P{number}" for number in range(count)]


def roots(count):
    return "\n".join(map(binary, root_names(count)))


def test_the_size_of_every_table_is_checked_before_any_row(tmp_path):
    text = roots(20) + "".join(binary(name, root_names(20), "nonsense") for name in "XYZ")
    with pytest.raises(UserError, match="limit of 5,000,000 entries"):
        read_bif(saved(tmp_path, text))


def test_a_default_stands_for_every_row_that_is_not_written(tmp_path):
    path = saved(tmp_path, roots(16) + binary("X", root_names(16), f"default 0.3, 0.7; ({'n, ' * 15}n) 1, 0;"))
    table = read_bif(path)[0]["X"].table
    assert len(table) == 2**16
    assert table[("n",) * 16] == (1, 0) and list(map(float, table[("y",) * 16])) == [0.3, 0.7]


def test_the_limits_on_variables_and_values(tmp_path):
    def die(sides):
        values = ", ".join(root_names(sides))
        return (
            f"variable D {{ type discrete [{sides}] {{ {values} }}; }} probability (D) {{ table {'1e-4 ' * sides}; }}"
        )

    assert len(read_bif(saved(tmp_path, roots(9_999) + die(10_000)))[0].nodes) == 10_000
    with pytest.raises(UserError, match="limit of 10,000 variables"):
        read_bif(saved(tmp_path, roots(10_001)))
    with pytest.raises(UserError, match="limit of 10,000 values"):
        read_bif(saved(tmp_path, die(10_001)))


def test_a_tangled_network_is_refused_without_finishing_its_plan(tmp_path):
    rng = Random(0)
    names = root_names(1000)
    text = "\n".join(binary(name, rng.sample(names[:place], min(place, 3))) for place, name in enumerate(names))
    said = refusal("network", saved(tmp_path, text), "--query", "P0", "--given", *(f"{it}=y" for it in names[700:]))
    assert int(re.search(r"reaches width (\d+)", said)[1]) < 30
