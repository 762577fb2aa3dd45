# Put POSTGRES_PASSWORD (letters and digits) and any INTEL_* setting in .env. See docs/operating.md.
name: intel-pipeline

x-intel: &intel
  image: intel-pipeline
  pull_policy: never  # `migrate` builds it, for all.
  user: "1000:1000"
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    # Dormant: nothing is scheduled or collected until it is switched on in .env.
    INTEL_ENV: production
    INTEL_DATABASE_URL: postgresql://intel:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/intel
    INTEL_CODE_SERVER: code:4000
    INTEL_MAX_RUNS: &runs ${INTEL_MAX_RUNS:-5}
  volumes:
    - data:/data

x-check: &check
  interval: 30s
  timeout: 20s
  retries: 5
  start_period: 90s

services:
  postgres:
    image: pgvector/pgvector:pg16
    user: postgres
    restart: unless-stopped
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB, -c, work_mem=32MB, -c, jit=off]
    shm_size: 512mb
    environment:
      POSTGRES_USER: intel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, intel]
      interval: 5s

  migrate:
    <<: *intel
    build: .
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  code:
    <<: *intel
    command: [serve, code, --host, 0.0.0.0]
    depends_on:
      migrate: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, dagster, api, grpc-health-check, --port, "4000"]

  webserver:
    <<: *intel
    command: [serve, webserver, --host, 0.0.0.0]
    # Dagster's UI has no sign-in, so it is published on loopback alone.
    ports: ["127.0.0.1:3000:3000"]
    depends_on:
      code: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:3000/server_info')"]

  daemon:
    <<: *intel
    command: [serve, daemon]
    depends_on:
      code: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, intel, serve, daemon-check]
      timeout: 60s

  console:
    <<: *intel
    command: [serve, console, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      migrate: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]

  # With `--profile cluster`, and INTEL_BROKER_URL=redis://redis:6379/0 in .env.
  redis:
    image: redis:7
    profiles: [cluster]
    user: redis
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    volumes:
      - redis:/data
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, ping]
      interval: 5s

  worker:
    <<: *intel
    profiles: [cluster]
    command: [serve, worker]
    deploy:
      replicas: *runs  # A worker takes one run at a time.
    depends_on:
      redis: {condition: service_healthy}
      migrate: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, celery, --app, intel_pipeline.orchestration.worker, inspect, ping]

volumes:
  postgres:
  data:
  redis:
