# Put LISTINGS_PASSWORD=… in .env, with the variables that alert addresses name. Then:
#   docker compose up -d                       one machine, on SQLite
#   docker compose --profile postgres up -d    with POSTGRES_PASSWORD=… (letters and digits) in .env
# The containers run as user 1000. If that is not you, let it read your file: chown 1000 sources.yaml
x-listings: &listings
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 90s
  logging: {driver: json-file, options: {max-size: 10m, max-file: "3"}}
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    # Docker's own profile forbids the user namespaces that Chromium's sandbox is made of.
    - seccomp=deploy/seccomp.json
  env_file: .env
  environment:
    LISTINGS_SOURCES: /config/sources.yaml
    LISTINGS_DATABASE_URL: ${POSTGRES_PASSWORD:+postgresql://listings:${POSTGRES_PASSWORD}@postgres/listings}
  volumes:
    # The folder and not the file, which editors replace when they save it.
    - .:/config:ro
    - data:/project/data

services:
  watch:
    <<: *listings
    command: watch

  serve:
    <<: *listings
    command: serve --host 0.0.0.0 --port 8000
    # It starts no browser, so it keeps Docker's own profile.
    security_opt: ["no-new-privileges:true"]
    ports: ["127.0.0.1:8000:8000"]

  postgres:
    profiles: [postgres]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: listings
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username listings
      interval: 5s

  worker:
    <<: *listings
    profiles: [postgres]
    command: worker
    volumes: [".:/config:ro"]
    deploy: {replicas: 3}
    depends_on:
      postgres: {condition: service_healthy}

volumes:
  data:
  postgres:
