# docs/docker.md shows how to use this.
name: kgservice

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${KG_NEO4J_PASSWORD:?Set KG_NEO4J_PASSWORD to 8 or more characters of your own}
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__access__control__allow__origin: http://127.0.0.1:7474
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687; frame-ancestors 'none'
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN gds.version()"']
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 3m

  kg:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [cli]
    user: ${KG_USER:-1000:1000}
    environment:
      KG_NEO4J_URI: bolt://neo4j:7687
      KG_NEO4J_PASSWORD: ${KG_NEO4J_PASSWORD:?Set KG_NEO4J_PASSWORD to 8 or more characters of your own}
    volumes:
      - kg-home:/kg/home
      - kg-cache:/kg/cache
      - ${KG_FILES:-..}:/work
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  neo4j-data:
  neo4j-logs:
  kg-home:
  kg-cache:
