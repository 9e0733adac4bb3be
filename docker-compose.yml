# ppigraph as a service; see docs/operations.md. Put NEO4J_PASSWORD and REDIS_PASSWORD in .env first.
name: ppigraph

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 2m

x-ppigraph: &ppigraph
  <<: *service
  build: .
  user: ppigraph
  init: true
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env, to 8 or more letters and digits}
    PPIGRAPH_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env, to letters and digits}@redis:6379/0
    PPIGRAPH_WORKSPACE: /workspace
  depends_on:
    neo4j:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  neo4j:
    <<: *service
    image: neo4j:5.26.30-community
    user: neo4j
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env, to 8 or more letters and digits}
      NEO4J_server_memory_heap_max__size: ${PPIGRAPH_NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_server_http_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_transaction_timeout: 30m
    ports: ["127.0.0.1:7687:7687"]
    volumes: ["graph:/data"]
    stop_grace_period: 2m
    healthcheck:
      <<: *health
      test: ["CMD-SHELL", "NEO4J_USERNAME=neo4j NEO4J_PASSWORD=$${NEO4J_AUTH#*/} cypher-shell 'RETURN 1'"]

  redis:
    <<: *service
    image: redis:8.8.0
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env, to letters and digits}
    # The password goes in on standard input, to stay out of the process list.
    command:
      - sh
      - -c
      - |
        exec redis-server "$$@" - <<END
        requirepass $$REDISCLI_AUTH
        appendonly yes
        END
      - redis-server
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["queue:/data"]
    healthcheck:
      <<: *health
      test: ["CMD", "redis-cli", "-e", "ping"]

  worker:
    <<: *ppigraph
    command: ["ppigraph", "worker", "--threads", "${PPIGRAPH_THREADS:-2}"]
    deploy:
      replicas: ${PPIGRAPH_WORKERS:-2}
    volumes: ["workspace:/workspace"]
    stop_grace_period: 5m
    healthcheck:
      <<: *health
      test: ["CMD", "ppigraph", "worker", "--check"]

  scheduler:
    <<: *ppigraph
    command: ["ppigraph", "scheduler"]
    volumes:
      - workspace:/workspace
      - ${PPIGRAPH_RELEASES:-./releases}:/releases:ro
    healthcheck:
      <<: *health
      test: ["CMD", "ppigraph", "scheduler", "--check"]

volumes:
  graph:
  queue:
  workspace:
