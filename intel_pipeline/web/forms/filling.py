"""Writes a refusal into a page: what was typed goes back into its form, and each message beside its field."""

from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from lxml import html
from lxml.html import HtmlElement
from lxml.html.builder import E
from starlette.datastructures import ImmutableMultiDict

Typed = ImmutableMultiDict[str, str]

_NOT_TYPED = ("hidden", "submit")


@dataclass(frozen=True)
class Refusal:
    message: str
    fields: dict[str, str] = field(default_factory=dict)


def with_refused_form(page: str, address: str, action: str, typed: Typed, refusal: Refusal) -> str:
    """`page` is at `address`, and its form was posted to `action`."""
    root = html.document_fromstring(page)
    controls = _controls(root, _posted_form(root, action, typed))
    _refill(controls, typed)
    messages = refusal.fields or _blamed(controls, typed, refusal.message)
    unplaced = _mark(controls, messages) if messages else [refusal.message]
    _announce(root, " ".join(unplaced) or "Nothing was saved. Mend what is marked below.")
    _anchor(root, address)
    return _written(root)


def with_refused_filter(page: str, path: str, typed: Typed, refusal: Refusal) -> str:
    """The banner's words are fixed, because anyone can write a link."""
    root = html.document_fromstring(page)
    forms = [one for one in root.forms if one.method == "GET" and _path(one.get("action") or path) == path]
    controls = [control for form in forms for control in _controls(root, form)]
    _refill(controls, typed)
    if _mark(controls, refusal.fields) or not refusal.fields:
        _announce(root, "Part of this address was not understood, and is left out.")
    else:
        _announce(root, "What is marked below was not understood, and is left out.")
    return _written(root)


def _path(address: str) -> str:
    return unquote(urlsplit(address).path)


def _posted_form(root: HtmlElement, action: str, typed: Typed) -> HtmlElement | None:
    """Of several forms with one action, the one whose hidden values were sent."""
    forms = [form for form in root.forms if form.method == "POST" and _path(form.get("action", "")) == action]
    for button in root.xpath("//button[@formaction]"):
        if _path(button.get("formaction")) == action:
            forms += root.xpath("//form[@id=$id]", id=button.get("form", "")) or button.xpath("ancestor::form")

    def likeness(form: HtmlElement) -> int:
        return sum(typed.get(one.name) == one.value for one in form.xpath(".//input[@type='hidden'][@name]"))

    return max(forms, key=likeness, default=None)


def _controls(root: HtmlElement, form: HtmlElement | None) -> list[HtmlElement]:
    if form is None:
        return []
    found = [*form.inputs, *root.xpath("//*[@form=$id][not(self::button)]", id=form.get("id", ""))]
    return [one for one in found if one.name and one.get("type") not in _NOT_TYPED]


def _refill(controls: list[HtmlElement], typed: Typed) -> None:
    for control in controls:
        values = [_printable(value) for value in typed.getlist(control.name)]
        if control.get("type") in ("checkbox", "radio"):
            control.checked = control.get("value", "on") in values
        elif not values or control.get("type") in ("password", "file"):
            continue
        elif control.tag != "select":
            control.value = values[0]
        elif offered := [value for value in values if value in control.value_options]:
            control.value = offered if control.multiple else offered[0]


def _blamed(controls: list[HtmlElement], typed: Typed, message: str) -> dict[str, str]:
    """A message that names no field belongs to the form's only one, or to the one whose value it quotes."""
    names = {control.name for control in controls}
    if unstorable := [name for name in names if "\0" in typed.get(name, "")]:
        return dict.fromkeys(unstorable, "This holds a character that cannot be stored.")
    if len(names) > 1:
        values = {name: typed.get(name, "").strip() for name in names}
        names = {
            name for name, value in values.items() if value and (repr(value) in message or f"“{value}”" in message)
        }
    return dict.fromkeys(names, message) if len(names) == 1 else {}


def _mark(controls: list[HtmlElement], messages: dict[str, str]) -> list[str]:
    """Returns the messages that have no field on the page."""
    by_name = {control.name: control for control in reversed(controls)}
    for control in (one for name, one in by_name.items() if name in messages):
        note_id = f"{control.name}-refusal"
        control.attrib.update({"aria-invalid": "true", "aria-describedby": note_id, "autofocus": ""})
        note = E.p(_printable(messages[control.name]), {"class": "refusal", "id": note_id})
        label = next(control.iterancestors("label"), None)
        if label is None:
            control.addnext(note)
        else:  # Outside the label, or the message would become part of the field's name.
            cell = E.div({"class": "whole"})
            label.addprevious(cell)
            cell.extend([label, note])
        for folded in control.iterancestors("details"):
            folded.set("open", "")
    return [message for name, message in messages.items() if name not in by_name]


def _announce(root: HtmlElement, message: str) -> None:
    for earlier in root.xpath("//main/p[@role='status']"):
        earlier.drop_tree()
    root.find(".//main").insert(0, E.p(_printable(message), {"class": "notice bad", "role": "alert"}))


def _anchor(root: HtmlElement, address: str) -> None:
    """The browser shows the address that was posted to, so what is relative to the page's own must name it."""
    path = urlsplit(address).path
    for link in root.xpath("//a[starts-with(@href, '?')]"):
        link.set("href", path + link.get("href"))
    for form in root.xpath("//form[not(@action)]"):
        form.set("action", path)


def _printable(text: str) -> str:
    return "".join(one if one.isprintable() or (one.isspace() and one in "\r\n\t\xa0") else "\ufffd" for one in text)


def _written(root: HtmlElement) -> str:
    return html.tostring(root, encoding="unicode", doctype="<!doctype html>")
