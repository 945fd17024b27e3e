# Neo4j and the API, reachable from this computer only. See docs/serving.md.
name: loregraph

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${LOREGRAPH_PASSWORD:?Set it in .env to a password of 8 or more characters}
      NEO4J_server_memory_heap_max__size: ${KG_HEAP:-1g}
      NEO4J_db_transaction_timeout: 10m
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      # Keeps Browser from adding other chapters' edges to a result.
      NEO4J_browser_post__connect__cmd: "config autoComplete: false"
      # Keeps Browser's pages from loading analytics and sending error reports.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:;
        base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      retries: 36

  api:
    build: .
    command: kg serve --host 0.0.0.0 --port 8000
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${LOREGRAPH_PASSWORD}
      KG_TOKEN: ${KG_TOKEN:?Set it in .env to a secret of 16 or more characters}
      KG_NAMED_TOKENS: ${KG_NAMED_TOKENS:-}
      KG_READ_TOKEN: ${KG_READ_TOKEN:-}
      OLLAMA_HOST: http://ollama:11434
      KG_LOCAL_HOSTS: ollama
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - loregraph:/data
    depends_on:
      neo4j:
        condition: service_healthy

  ollama:
    image: ollama/ollama
    profiles: [ollama]
    ports:
      - 127.0.0.1:11434:11434
    volumes:
      - ollama:/root/.ollama

volumes:
  neo4j:
  loregraph:
  ollama:
