"""Steps that the tests of the report take in a browser."""


def is_only_text(page):
    return page.evaluate(
        "!window.ran && !document.querySelector('body img:not(.screenshot), body script, body i, #view b')"
    )


def visit(page, run, address=""):
    page.goto(f"{(run.folder / 'report' / 'index.html').as_uri()}#/{address}")


def listed(page):
    return page.locator("#view a.row")
