from itertools import pairwise
from math import sin

from analysis.figures.regression import effects
from studies.findings.standalone import standalone

MEASURES = [
    "collection",
    "completion",
    "room_changes",
    "seconds",
    "items",
    "weight",
    "deliveries",
    "bumps",
    "seconds_moving",
    "distance",
    "turns",
    "coverage",
]
LABELS = """selector => [...document.querySelectorAll(selector)].map((label) => {
  const [{ a, b }, { x, y, width, height }] = [label.getScreenCTM(), label.getBBox()];
  const tick = new DOMPoint(label.getAttribute("x"), label.getAttribute("y"));
  const at = tick.matrixTransform(label.getScreenCTM());
  const middle = new DOMPoint(x + width / 2, y).matrixTransform(label.getScreenCTM()).x;
  return { x: at.x, y: at.y, angle: Math.atan2(b, a), width, height, middle };
})"""


def are_apart(one, other):
    """On lines of their own, or with more between them than a space between words."""
    if one["angle"]:
        return abs((other["x"] - one["x"]) * sin(one["angle"])) >= one["height"]
    gap = abs(other["middle"] - one["middle"]) - (one["width"] + other["width"]) / 2
    return gap >= 12 or abs(other["y"] - one["y"]) >= one["height"]


def test_the_labels_of_the_chart_of_effects_stand_apart_at_any_width(browser):
    row = {"agent": "reference-v1", "level": "house-01", "p": 0.5, "g": 1, "changed": False}
    tests = [row | {"measure": name, "before": 1, "after": 2} for name in MEASURES]
    html = standalone(
        "report/lab.html",
        "Regression test",
        part="report/regression.html",
        result={"tested": len(tests)},
        effects=effects({"tests": tests}).to_json(),
    )
    for width in (640, 1000, 1400):
        page = browser.new_page(viewport={"width": width, "height": 600})
        page.set_content(html)
        page.wait_for_selector(".colorbar text")
        measures, scale = (page.evaluate(LABELS, f"{of} text") for of in (".xtick", ".cbaxis"))
        assert (len(measures), len(scale)) == (len(MEASURES), 5)
        for labels in (measures, scale):
            assert all(are_apart(*pair) for pair in pairwise(labels)), width
        page.close()
