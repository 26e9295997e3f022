"""For those who run the site: /health, Prometheus's /metrics, and a line in the log for each request.

What is measured of learning and jobs comes from the database, so any one site speaks for all the workers.
"""

import logging
import time
from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from ninja.errors import HttpError
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from kb import health
from kb.jobs import backlog
from kb.models import Shard
from kb.overview import overview
from nellweb.api.guard import VIEWER
from nellweb.site.policy import Handler

REQUESTS = Histogram("nell_request_seconds", "Time to a response's first byte.", ["route", "status"])

logger = logging.getLogger(__name__)


def monitored(get_response: Handler) -> Handler:
    """First of the middleware, since a health check comes over plain HTTP, to whatever address the host has."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path.rstrip("/") == "/health":
            parts = health.check()
            return JsonResponse(
                parts, status=200 if all(parts.values()) else 503, headers={"Cache-Control": "no-store"}
            )
        began, response = time.perf_counter(), get_response(request)
        # The route and not the path, which may hold a one-time link, or a name from someone's text.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        REQUESTS.labels(route, response.status_code).observe(seconds := time.perf_counter() - began)
        logger.info("%s %s %s in %.0f ms", request.method, route, response.status_code, 1000 * seconds)
        return response

    return middleware


def metrics(request: HttpRequest) -> HttpResponse:
    try:
        VIEWER(request)
    except HttpError as error:
        return HttpResponse(str(error), "text/plain", error.status_code, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Install()) + generate_latest(REGISTRY), CONTENT_TYPE_LATEST)


class Install(Collector):
    def collect(self) -> Iterator[Metric]:
        now, backlogs = overview(), backlog.by_kind()
        yield GaugeMetricFamily("nell_documents", "Documents in the corpus.", now.documents)
        yield GaugeMetricFamily("nell_words", "Words in the corpus.", now.words)
        yield GaugeMetricFamily("nell_shards", "Live shards in the store.", Shard.objects.count())
        yield GaugeMetricFamily("nell_iteration", "The published iteration.", now.iteration)
        yield GaugeMetricFamily("nell_estimated_precision", "Of what NELL believes by its own reading.", now.precision)
        beliefs = GaugeMetricFamily("nell_beliefs", "Claims with each status.", labels=["status"])
        for status, number in now.beliefs.items():
            beliefs.add_metric([status], number)
        jobs = GaugeMetricFamily("nell_jobs", "Open jobs, and those that failed lately.", labels=["kind", "status"])
        waits = GaugeMetricFamily("nell_job_wait_seconds", "The age of the oldest pending job.", labels=["kind"])
        for each in backlogs:
            waits.add_metric([each.kind], each.longest_wait)
            for status in ("pending", "held_up", "running", "failed"):
                jobs.add_metric([each.kind, status], getattr(each, status))
        yield from (beliefs, jobs, waits)
