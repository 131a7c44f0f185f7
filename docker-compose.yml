# NEO4J_PASSWORD=choose-one AFFORD_KB=./demo-kb docker compose up
services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD, of 8 characters or more}
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_transaction_timeout: 30m
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD-SHELL", "cypher-shell -u neo4j -p \"$${NEO4J_AUTH#*/}\" 'RETURN 1'"]
      interval: 10s
      timeout: 20s
      retries: 20
      start_period: 20s

  # Runs once and exits; its exit status is its health.
  loader:
    build: .
    command: ["neo4j", "load", "--kb", "/kb"]
    environment: &login
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD, of 8 characters or more}
    volumes:
      - type: bind
        source: ${AFFORD_KB:?set AFFORD_KB to a knowledge base's folder}
        target: /kb
        read_only: true
        bind:
          create_host_path: false
    depends_on:
      neo4j:
        condition: service_healthy

  # To the dashboard a container's port is open to all, so Build and the console are off.
  dashboard:
    build: .
    command: ["dashboard", "--host", "0.0.0.0", "--port", "8501", "--neo4j", "bolt://neo4j:7687",
              "--neo4j-browser", "http://localhost:7474/browser/"]
    environment: *login
    ports:
      - 127.0.0.1:8501:8501
    volumes:
      - afford-data:/data
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://localhost:8501/_stcore/health')"]
      interval: 10s
      start_period: 20s
    depends_on:
      loader:
        condition: service_completed_successfully

volumes:
  afford-data:
  neo4j-data:
