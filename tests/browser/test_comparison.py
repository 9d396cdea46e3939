from playwright.sync_api import expect

from agents.comparison import compare
from lab.comparison_page import comparison_page
from studies.findings.standalone import standalone
from tests.support.comparisons import plan_of


def test_the_file_draws_a_level_once_it_is_opened_and_fits_a_phone(browser):
    result = compare(plan_of("reference+hands top_speed=60", levels=2, seconds=2, runs=3))
    html = standalone(
        "report/lab.html", "Comparison", part="report/comparison.html", **comparison_page(result)
    )
    page, requests = browser.new_page(viewport={"width": 400, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(html)
    drawn = page.locator("#maps .heatmaplayer")
    expect(drawn).to_have_count(1)
    page.get_by_text("house-02", exact=True).click()
    expect(drawn).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    assert all(url.startswith(("data:", "blob:")) for url in requests)
    page.close()
