# Set POSTGRES_PASSWORD, here or in a file .env, then: docker compose up
x-tidings: &tidings
  build: .
  image: tidings
  pull_policy: build
  init: true
  restart: unless-stopped
  environment:
    TIDINGS_DATABASE_URL: postgresql://tidings@database/tidings
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    TIDINGS_BASE_URL: ${TIDINGS_BASE_URL:-}
    TIDINGS_TRUSTED_PROXIES: ${TIDINGS_TRUSTED_PROXIES:-}
  volumes:
    - data:/data
    - cache:/cache
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: tidings
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tidings]
      interval: 5s
      retries: 12

  server:
    <<: *tidings
    command: [tidings, serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      start_period: 30s

  worker:
    <<: *tidings
    command: [tidings, worker]
    healthcheck:
      test: [CMD, tidings, worker, --check]
      start_period: 30s

volumes:
  database:
  data:
  cache:
