"""The small pieces that pages repeat. Users' text goes through `format_html`, and so stays text."""

import re
from datetime import datetime
from functools import cache
from urllib.parse import urlencode

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.template.context import RequestContext
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from kb.browsing.names import Match
from kb.models import Concept, Dispute, Predicate
from kb.models.beliefs import Claiming
from learners.ontology import Relation, words_of
from nellweb.site import references
from nellweb.wording import count

SLOTS = {
    "_": '<span class="slot">_</span>',
    "{subject}": '<span class="slot">X</span>',
    "{object}": '<span class="slot object">Y</span>',
}

register = template.Library()
register.filter("token", references.token)
register.filter("element_id", references.element_id)
register.filter("claim_url", references.claim_url)
register.filter("words", words_of)
register.filter("count", count)


@register.simple_tag
@cache
def icon(name: str, tone: str = "") -> SafeString:
    sprite = static("nell/icons.svg")
    return format_html('<svg class="icon {}" aria-hidden="true"><use href="{}#{}"/></svg>', tone, sprite, name)


@register.simple_tag
def gauge(share: float, style: str = "") -> SafeString:
    """For estimates, which are never shown as certain."""
    bar = '<span class="gauge {}"><svg aria-hidden="true"><rect width="{}" height="100%"/></svg><span>{}</span></span>'
    return format_html(bar, style, f"{share:.0%}", percent(min(share, 0.99)))


@register.simple_tag(takes_context=True)
def current(context: RequestContext, *pages: str) -> str:
    """Marks a link as leading to the page that is open."""
    match = context.request.resolver_match
    return mark_safe('aria-current="page"') if match and match.url_name in pages else ""


@register.simple_tag
def open_disputes() -> int:
    return Dispute.objects.count()


@register.filter
def slots(pattern: str) -> SafeString:
    """A pattern with its gaps marked."""
    return mark_safe(re.sub(r"\{subject\}|\{object\}|(?<!\w)_(?!\w)", lambda gap: SLOTS[gap[0]], escape(pattern)))


@register.filter
def match_url(match: Match) -> str:
    return concept_url(match) if match.stored else sentences_url(match)


@register.filter
def sentences_url(concept: Concept | Match) -> str:
    return f"{reverse('name')}?{urlencode({'name': concept.name, 'id': concept.id})}"


@register.filter
def said(row: Claiming) -> SafeString:
    """The claim as a sentence, with its names in bold."""
    return _sentence(row.predicate, _bold(row.subject), _bold(row.object))


@register.filter
def linked(row: Claiming) -> SafeString:
    """The claim as a sentence, in which each name leads to its concept."""
    link = '<a class="plain" href="{}">{}</a>'
    names = (each and format_html(link, concept_url(each), _bold(each)) for each in (row.subject, row.object))
    return _sentence(row.predicate, *(name or "" for name in names))


@register.filter
def phrase(predicate: Predicate) -> SafeString:
    """How a relation is said, with its argument types in place of names."""
    return _sentence(predicate, *(_bold(words_of(predicate.options[key])) for key in ("domain", "range")))


@register.filter
def relation_phrase(relation: Relation) -> SafeString:
    """The same, for one that the ontology does not have yet."""
    return _sentence(relation, _bold(words_of(relation.domain)), _bold(words_of(relation.range)))


@register.filter
def concept_url(concept: Concept | Match) -> str:
    return reverse("concept", args=[concept.id])


@register.filter
def percent(share: float | None) -> str:
    """Only certainty is shown as 100%."""
    return "–" if share is None else f"{min(share, 0.99) if share < 1 else 1:.0%}"


@register.filter
def ago(moment: datetime) -> SafeString:
    rough = str(naturaltime(moment)).replace(" ago", "").split(",")[0]
    text = "just now" if "second" in rough or rough == "now" else f"{rough} ago"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), f"{moment:%c %Z}", text)


@register.filter
def web_address(url: str) -> str:
    """A document names its own address, which becomes a link only if it is one on the web."""
    return url if url.lower().startswith(("http://", "https://")) else ""


def _bold(name: object) -> str:
    return format_html("<b>{}</b>", name) if name else ""


def _sentence(predicate: Predicate | Relation, subject: str, object: str) -> SafeString:
    names = {"{subject}": subject, "{object}": object}
    parts = re.split(r"(\{subject\}|\{object\})", predicate.template)
    return mark_safe("".join(names[part] if part in names else escape(part) for part in parts))
