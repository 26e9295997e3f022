from django.urls import URLPattern, URLResolver, include, path

from nellweb import monitoring
from nellweb.site import errors

urlpatterns: list[URLPattern | URLResolver] = [
    path("metrics", monitoring.metrics),
    path("api/v1/", include("nellweb.api.routes")),
    path("", include("nellweb.site.routes")),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.crashed
