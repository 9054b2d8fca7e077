"""The forms and links of a page, as a browser would find them."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Form:
    method: str
    action: str
    values: dict = field(default_factory=dict)
    names: list = field(default_factory=list)  # with those that are unticked
    texts: list = field(default_factory=list)
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self, url, html):
        super().__init__()
        self.url, self.forms, self.links = url, [], []
        self._form, self._open, self._inert = None, None, False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self._inert |= tag == "template"
        name, kind, form = attrs.get("name"), attrs.get("type", "text"), self._form
        if link := attrs.get("hx-get") or (tag == "a" and attrs.get("href")):
            self.links.append(urljoin(self.url, link).partition("#")[0])
        if tag == "form":
            self._form = Form(attrs.get("method", "get").lower(), urljoin(self.url, attrs.get("action", "")))
            self.forms.append(self._form)
        elif not form or self._inert:
            return
        elif kind == "submit":
            form.buttons.append({name: attrs.get("value", "")} if name else {})
        elif tag == "option" and self._open:
            if "selected" in attrs or not (self._open[1] or form.values[self._open[0]]):
                form.values[self._open[0]] = [*form.values[self._open[0]] * self._open[1], attrs.get("value", "")]
        elif tag in ("input", "select", "textarea") and name and kind != "file":
            form.names.append(name)
            form.texts += [name] * (tag != "select" and kind in ("text", "search") and "inputmode" not in attrs)
            if tag != "input":
                self._open, form.values[name] = (name, "multiple" in attrs), [""] * (tag == "textarea")
            elif kind not in ("checkbox", "radio") or "checked" in attrs:
                form.values.setdefault(name, []).append(attrs.get("value") or "on" * (kind == "checkbox"))

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._open:
            self._form.values[self._open[0]] = [data.strip()]

    def handle_endtag(self, tag):
        self._open = None if tag in ("select", "textarea") else self._open
        self._form = None if tag == "form" else self._form
        self._inert &= tag != "template"


def shape(url):
    """The same for addresses that differ only in ids, or in the values of their query."""
    return re.sub(r"=[^&]*", "", re.sub(r"[0-9a-f-]{36}|(?<=/)\d+(?=/)", "ID", url))


def crawl(get, start, *, each=1):
    """Up to `each` pages of every kind that can be reached. `get` gives a page's HTML, or nothing."""
    seen, waiting, kinds = set(), [start], []
    while waiting:
        url = waiting.pop(0)
        if url in seen or not url.startswith("/") or kinds.count(shape(url)) >= each or re.search(r"^/admin/.*\?", url):
            continue
        seen.add(url)
        kinds.append(shape(url))
        if html := get(url):
            yield (page := Page(url, html))
            waiting += page.links
