# NELL on PostgreSQL and Redis, with any number of workers. docs/deployment.md explains it.
name: nell

x-nell: &nell
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://nell@postgres:5432/nell
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    NELL_SECRET_KEY: ${NELL_SECRET_KEY:?Set NELL_SECRET_KEY in .env}
    NELL_STORE: ${NELL_STORE:-/store}
    NELL_LOG_LEVEL: ${NELL_LOG_LEVEL:-INFO}
    # These pass through from .env, if they are there.
    NELL_PUBLIC_URL:
    NELL_ALLOWED_HOSTS:
    NELL_WORKERS:
    NELL_THRESHOLD:
    NELL_TIME_ZONE:
    NELL_ALLOW_PRIVATE:
    NELL_CRAWL_DELAY:
    NELL_CONTACT:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
  volumes:
    - store:/store
    - cache:/cache
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, nell, health]
    interval: 60s
    timeout: 30s
    start_period: 30s

services:
  migrate:
    <<: *nell
    command: [nell, migrate, --no-input]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  site:
    <<: *nell
    command: [nell, serve, --host, 0.0.0.0, --port, "8000", --no-schedule]
    ports:
      - 127.0.0.1:${NELL_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  scheduler:
    <<: *nell
    command: [nell, scheduler]
    volumes:
      - store:/store
      - cache:/cache
      - ${NELL_TEXTS:-./texts}:/texts:ro

  worker:
    <<: *nell
    command: [nell, worker]
    deploy:
      replicas: ${NELL_REPLICAS:-2}

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: nell
      POSTGRES_DB: nell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that first fills the volume listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, nell]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs are rows in PostgreSQL, and a lost message is sent again, so Redis keeps nothing on disk.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  cache:
  database:
  store:
