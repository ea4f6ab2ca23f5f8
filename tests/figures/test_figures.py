import math
import re
from itertools import combinations, pairwise
from random import Random
from xml.etree import ElementTree

import pytest
from scipy import stats
from sympy import Rational

from bayesdrill.authoring import figures
from bayesdrill.figures.marks import Frame
from bayesdrill.render.markup import to_html

SAID = {"alt": "a figure", "lang": "pt"}
HOSTILE = '<script>"&\x00'


def elements(figure, tag):
    return list(ElementTree.fromstring(figure.svg).iter("{http://www.w3.org/2000/svg}" + tag))


def labels(figure):
    return ["".join(text.itertext()) for text in elements(figure, "text")]


def corners(data):
    return [complex(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+) (-?[\d.]+)", data)]


def along(data):
    """Points on a path of lines and Bézier curves, by de Casteljau's rule."""
    here = None
    for piece in re.findall("[MLQC][^MLQC]+", data):
        controls = ([] if here is None else [here]) + corners(piece)
        here = controls[-1]
        for step in range(31):
            level = controls
            while len(level) > 1:
                level = [a + (b - a) * step / 30 for a, b in pairwise(level)]
            yield level[0]


def depth_inside(point, box):
    x, y, width, height = (float(box.get(name)) for name in ("x", "y", "width", "height"))
    radius = height / 2
    return radius - abs(point - complex(min(max(point.real, x + radius), x + width - radius), y + radius))


@pytest.mark.parametrize("seed", range(40))
def test_arrows_join_their_nodes_and_cross_no_other(seed):
    rng = Random(seed)
    pool = (
        "ABCDEFGHI"
        if seed % 2
        else ["rain", "sprinkler", "ice", "temperatura", "alarm", "wet", "fog", "earthquake", "call"]
    )
    names = rng.sample(pool, rng.randint(2, 9))
    parents = {name: rng.sample(names[:place], min(place, rng.randint(0, 3))) for place, name in enumerate(names)}
    figure = figures.network(parents)
    boxes = dict(zip(labels(figure), elements(figure, "rect")[1:], strict=True))

    def touched(point):
        return max(boxes, key=lambda name: depth_inside(point, boxes[name]))

    drawn = set()
    for path, head in zip(elements(figure, "path"), elements(figure, "polygon"), strict=True):
        points = list(along(path.get("d")))
        assert all(depth_inside(point, box) < 1 for point in points for box in boxes.values())
        drawn.add((touched(points[0]), touched(corners(head.get("points"))[0])))
    assert drawn == {(parent, child) for child in names for parent in parents[child]}
    for a, b in combinations(boxes.values(), 2):
        assert depth_inside(complex(float(a.get("x")) + 16, float(a.get("y")) + 16), b) < -16


def test_observed_nodes_are_shaded_and_arrows_are_told():
    figure = figures.network({"b": ["a"], "c": []}, observed=["b"], labels={"a": "Rain"})
    assert [box.get("fill") != "#fff" for box in elements(figure, "rect")[1:]] == [True, False, False]
    assert figure.alt == "Rain → b, c"


def test_a_cycle_is_refused():
    with pytest.raises(ValueError, match="no cycle"):
        figures.network({"a": "b", "b": "a"})


@pytest.mark.parametrize(
    "figure",
    [
        figures.network({HOSTILE: ["X_1"]}),
        figures.densities(
            {HOSTILE: figures.normal(0, 1), "b": figures.beta(2, 3)}, x=(-3, 3), cut=0.5, errors=("a", "b"), **SAID
        ),
        figures.boundary({HOSTILE: ((0, 0), ((1, 0), (0, 2)))}, x=(-2, 2), y=(-2, 2), line=(1, 1, 0), **SAID),
        figures.roc([(Rational(1, 5), Rational(3, 5))], names=[HOSTILE], shaded=True, **SAID),
        figures.reliability([(0.1, 0.2)], names=[HOSTILE], **SAID),
        figures.histogram_grid(4, classes={HOSTILE: [(0.1, 0.2)]}, **SAID),
        figures.bars({HOSTILE: Rational(1, 3), "b": 0}, values=True, **SAID),
        figures.plot([figures.Rule(y=2, name=HOSTILE), figures.Curve([(0, 1), (1, math.inf), (2, 3)])], **SAID),
    ],
)
def test_every_figure_is_sound_and_keeps_text_as_text(figure):
    assert '<script>"& ' in labels(figure)
    assert not re.search("nan|inf", figure.svg)
    assert "<script" not in to_html(str(figure))


def test_ticks_follow_the_language():
    marks = [figures.Curve([(-0.5, 0), (0.5, 30000)])]
    assert {"−0,2", "0", "20\u202f000"} <= set(labels(figures.plot(marks, **SAID)))
    assert "−0.2" in labels(figures.plot(marks, alt="", lang="en"))


def test_densities_agree_with_scipy():
    assert figures.normal(1, 2, 0.5)(0.3) == pytest.approx(stats.norm(1, 2).pdf(0.3) / 2)
    assert figures.beta(2, 5)(0.3) == pytest.approx(stats.beta(2, 5).pdf(0.3))


def test_an_ellipse_is_a_contour_of_its_gaussian():
    gaussian = stats.multivariate_normal((1, 2), ((2, -1), (-1, 3)))
    heights = gaussian.logpdf(figures.Ellipse((1, 2), ((2, -1), (-1, 3)), radius=2).points)
    assert heights == pytest.approx(gaussian.logpdf((1, 2)) - 2)


def test_a_curved_boundary_lies_where_the_score_is_zero():
    figure = figures.boundary({}, x=(-2, 2), y=(-2, 2), score=lambda a, b: a * a + b * b - 1, **SAID)
    points = corners(elements(figure, "path")[-1].get("d"))
    centre = sum(points) / len(points)
    assert [abs(point - centre) for point in points] == pytest.approx([220 / 4] * len(points), abs=1.5)


def test_a_line_is_cut_at_the_frame():
    frame = Frame(0, 0, 100, 100, (0, 1), (0, 1))
    assert corners(frame.path([(-1, 0.5), (0.5, 0.5), (0.5, 3), (2, 3)])) == [50j, 50 + 50j, 50]


def test_points_that_differ_only_by_rounding_get_an_axis():
    marks = [figures.Markers([(0.5, 1.0), (0.7, 1 - 2e-16)])]
    assert ">2<" in str(figures.plot(marks, x_title="x", y_title="y", alt="Two points", lang="en"))
