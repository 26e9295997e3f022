"""Settings, from the environment. With none set, NELL keeps everything in ./nell-data and needs no services."""

from datetime import timedelta
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.utils.functional import SimpleLazyObject, lazystr

from nellweb.secret import secret_key

env = environ.Env()

NELL_HOME = Path(env.str("NELL_HOME", default="") or "nell-data").expanduser().resolve()
NELL_STORE = env.str("NELL_STORE", default="")
if NELL_STORE and "://" not in NELL_STORE:
    NELL_STORE = str(Path(NELL_STORE).expanduser().resolve())
NELL_PUBLIC_URL = env.str("NELL_PUBLIC_URL", default="").rstrip("/")
NELL_THRESHOLD = env.float("NELL_THRESHOLD", default=None)
NELL_WORKERS = env.int("NELL_WORKERS", default=None)
NELL_ALLOW_PRIVATE = env.list("NELL_ALLOW_PRIVATE", default=[])
NELL_CRAWL_DELAY = env.float("NELL_CRAWL_DELAY", default=1.0)
NELL_CONTACT = env.str("NELL_CONTACT", default="")
REDIS_URL = env.str("REDIS_URL", default="")

if database_url := env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db_url_config(database_url)}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(NELL_HOME / "nell.sqlite3")}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # Readers never wait in WAL mode, and writers that take the lock at BEGIN queue for it where others would fail.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536; PRAGMA journal_size_limit=67108864",
    }
else:
    # A server that vanishes without a word would otherwise be waited for, for two hours.
    _patience = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 10}
    DATABASES["default"]["OPTIONS"] = _patience | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Lazy, so that a command that needs no install, such as `nell --help`, leaves no folder behind.
SECRET_KEY = env.str("NELL_SECRET_KEY", default="") or lazystr(SimpleLazyObject(partial(secret_key, NELL_HOME)))
DEBUG = False
ALLOWED_HOSTS = env.list("NELL_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
if NELL_PUBLIC_URL:
    _site = urlsplit(NELL_PUBLIC_URL)
    if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
        raise SystemExit(
            f"NELL_PUBLIC_URL must be like https://nell.example.org, with no path. It is {NELL_PUBLIC_URL}."
        )
    ALLOWED_HOSTS.append(f"[{_site.hostname}]" if ":" in _site.hostname else _site.hostname)
    CSRF_TRUSTED_ORIGINS = [NELL_PUBLIC_URL.lower()]
if NELL_PUBLIC_URL.lower().startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _site.netloc
    # Browsers' preload lists ask for a year, so nobody can put the host on one for good.
    SECURE_HSTS_SECONDS = int(timedelta(days=30).total_seconds())
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "template_partials",
    "kb",
    "nellweb",
]
MIDDLEWARE = [
    "nellweb.monitoring.monitored",
    "django.middleware.security.SecurityMiddleware",
    "nellweb.site.policy.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "nellweb.site.waiting.first_in_line",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "nellweb.urls"
CSRF_FAILURE_VIEW = "nellweb.site.errors.stale_form"
DATA_UPLOAD_MAX_NUMBER_FILES = 200
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
# Attempts count by name and address together: behind a proxy everyone has one address, and would share one lockout.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_CALLABLE = "nellweb.site.errors.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

# A wheel has templates/ and static/ inside this package, and a checkout has them beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
# The API's page of docs. As an installed app, django-ninja would be imported by every command and every job.
_NINJA = Path(str(getattr(find_spec("ninja"), "origin", ""))).parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates", _NINJA / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", _NINJA / "static"]
WHITENOISE_USE_FINDERS = True

USE_I18N = False
TIME_ZONE = env.str("NELL_TIME_ZONE", default="UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("NELL_LOG_LEVEL", default="WARNING").upper()},
    "loggers": {name: {"level": "ERROR"} for name in ("django.request", "waitress.queue")}
    | {name: {"level": "WARNING"} for name in ("aiobotocore", "axes", "botocore", "celery", "httpx")},
}
