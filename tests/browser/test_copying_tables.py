from pathlib import Path

import pytest
from django.conf import settings

TABLE = """<meta charset="utf-8"><main data-caveat="From a demo."><section><h2>R&amp;D</h2><table>
<thead><tr><th>Source</th><th class="number">d′ ± SE</th></tr></thead>
<tbody><tr><th>[a_b] \\x{~} <span class="tag">control</span></th>
<td class="number">&minus;5%</td></tr>
<tr><td colspan="2">=1 &lt;b&gt;</td></tr></tbody></table></section></main>"""
CLIPBOARD = """async () => {
  const [item] = await clipboard.read();
  const texts = item.types.map(async (type) => [type, await (await item.getType(type)).text()]);
  return Object.fromEntries(await Promise.all(texts));
}"""


@pytest.mark.parametrize("has_clipboard", [True, False], ids=["from disk", "as over plain HTTP"])
def test_a_table_is_copied_as_latex_and_for_word(browser, tmp_path, has_clipboard):
    script = Path(settings.ASSETS, "static/js/console/tables.js").read_text("utf-8")
    (file := tmp_path / "report.html").write_text(f"{TABLE}<script type=module>{script}</script>")
    page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    page.goto(file.as_uri())
    page.evaluate("window.clipboard = navigator.clipboard")
    if not has_clipboard:
        page.evaluate("delete Navigator.prototype.clipboard")

    def copied(button):
        page.get_by_role("status").evaluate("said => said.replaceChildren()")
        page.get_by_role("button", name=button).click()
        page.get_by_text("Copied").wait_for()
        return page.evaluate(CLIPBOARD)

    latex = copied("Copy as LaTeX")["text/plain"]
    assert r"\caption{R\&D. From a demo.}" in latex
    assert r"Source & d$'$ $\pm$ SE \\" in latex
    assert r"{[}a\_b{]} \textbackslash{}x\{\textasciitilde{}\} (control) & $-$5\% \\" in latex
    assert r"\multicolumn{2}{@{}l@{}}{=1 $<$b$>$}" in latex
    word = copied("Copy for Word")
    assert word["text/plain"].splitlines()[2:] == [
        "[a_b] \\x{~} (control)\t\N{MINUS SIGN}5%",
        "'=1 <b>\t",
    ]
    assert "=1 &lt;b&gt;</td>" in word["text/html"] and "d′ ± SE</th>" in word["text/html"]
    page.context.close()
