# One machine: EventStoreDB, a web node and any number of workers. See docs/deployment.md.
name: sello

x-sello: &sello
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # A worker finishes the runs in hand before it stops. One cut short goes to another worker.
  stop_grace_period: 1m
  networks: [default, store]
  depends_on:
    eventstore:
      condition: service_healthy
  environment:
    SELLO_EVENTSTORE_URL: esdb://eventstore:2113?tls=false
    SELLO_SECRET: ${SELLO_SECRET:?set it in .env to the output of openssl rand -hex 32}
    # Passed on only when they are set.
    SELLO_PUBLIC_URL:
    GITHUB_TOKEN:
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - fetch('http://127.0.0.1:3000/healthz').then((reply) => process.exit(reply.ok?0:1))
    interval: 15s
    timeout: 5s
    start_period: 30s

services:
  eventstore:
    image: docker.eventstore.com/eventstore/eventstoredb-ee:24.10
    restart: unless-stopped
    environment:
      # No TLS and no passwords, so it publishes no port and its network has no way out.
      EVENTSTORE_INSECURE: 'true'
      EVENTSTORE_TELEMETRY_OPTOUT: 'true'
      EVENTSTORE_RUN_PROJECTIONS: None
    networks: [store]
    volumes:
      - eventstore-data:/var/lib/eventstore
      - eventstore-logs:/var/log/eventstore
    healthcheck:
      test: [CMD, curl, --fail, --silent, 'http://127.0.0.1:2113/health/live']
      interval: 5s
      timeout: 5s
      retries: 24

  web:
    <<: *sello
    command: [serve, --role, web, --host, 0.0.0.0, --port, '3000']
    ports:
      - ${WEB_ADDRESS:-127.0.0.1:3000}:3000
    volumes:
      - web-data:/data

  worker:
    <<: *sello
    command: [serve, --role, worker, --host, 0.0.0.0, --port, '3000', --sync]
    volumes:
      # Unnamed, so that each replica has read models of its own.
      - /data

networks:
  store:
    internal: true

volumes:
  eventstore-data:
  eventstore-logs:
  web-data:
