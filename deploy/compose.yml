# Both services and all that they need, on one machine. Secrets come from .env: see .env.example.
# Nothing here has TLS, and Kafka and Prometheus ask for no password, so ports are on loopback only.
name: wallet

x-wallet: &wallet
  build: { context: .., dockerfile: deploy/Dockerfile }
  read_only: true
  tmpfs: [/tmp]
  volumes: [/var/tmp] # a large reconciliation's differences go here, and so not into memory
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s # requests have 20 seconds to finish

# The password is apart from the URL, where it would need percent-encoding.
x-as-worker: &as-worker
  WALLET_STORE: postgres://wallet_worker@postgres/wallet
  PGPASSWORD: ${WALLET_WORKER_PASSWORD:?set it in deploy/.env}

x-as-rewards-worker: &as-rewards-worker
  REWARDS_STORE: postgres://rewards_worker@postgres/wallet
  PGPASSWORD: ${REWARDS_WORKER_PASSWORD:?set it in deploy/.env}

x-check: &check
  interval: 10s
  timeout: 10s
  start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: wallet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      WALLET_MIGRATOR_PASSWORD: ${WALLET_MIGRATOR_PASSWORD:?set it in deploy/.env}
      WALLET_WORKER_PASSWORD: ${WALLET_WORKER_PASSWORD:?set it in deploy/.env}
      WALLET_AUDITOR_PASSWORD: ${WALLET_AUDITOR_PASSWORD:?set it in deploy/.env}
      REWARDS_MIGRATOR_PASSWORD: ${REWARDS_MIGRATOR_PASSWORD:?set it in deploy/.env}
      REWARDS_WORKER_PASSWORD: ${REWARDS_WORKER_PASSWORD:?set it in deploy/.env}
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./postgres/roles.sql:/docker-entrypoint-initdb.d/1-roles.sql:ro
      - ./postgres/passwords.sql:/docker-entrypoint-initdb.d/2-passwords.sql:ro
    healthcheck:
      <<: *check
      # Over TCP: the socket already answers while the roles are being made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      # A client is sent on to the advertised address, which differs for containers and for the host.
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *check
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  topics:
    <<: *wallet
    entrypoint: [sh, -ec, "rewards topics --create && wallet topics --create"]
    environment:
      REWARDS_BROKERS: kafka:19092
      WALLET_BROKERS: kafka:19092
    depends_on:
      kafka: { condition: service_healthy }

  migrate:
    <<: *wallet
    command: [migrate]
    environment:
      WALLET_STORE: postgres://wallet_migrator@postgres/wallet
      PGPASSWORD: ${WALLET_MIGRATOR_PASSWORD:?set it in deploy/.env}
    depends_on:
      postgres: { condition: service_healthy }

  worker:
    <<: *wallet
    command: [worker]
    restart: unless-stopped
    environment:
      <<: *as-worker
      WALLET_BROKERS: kafka:19092
      WALLET_WORKER_LISTEN: 0.0.0.0:9090
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, "http://127.0.0.1:9090/health/ready"]
    depends_on:
      migrate: { condition: service_completed_successfully }
      topics: { condition: service_completed_successfully }

  api:
    <<: *wallet
    command: [serve]
    restart: unless-stopped
    environment:
      <<: *as-worker
      WALLET_LISTEN: 0.0.0.0:8080
      WALLET_JWT_SECRET: ${WALLET_JWT_SECRET:?set it in deploy/.env}
      WALLET_JWT_ISSUER: ${WALLET_JWT_ISSUER:?set it in deploy/.env}
      WALLET_JWT_AUDIENCE: ${WALLET_JWT_AUDIENCE:?set it in deploy/.env}
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, "http://127.0.0.1:8080/health/ready"]
    depends_on:
      migrate: { condition: service_completed_successfully }

  rewards-migrate:
    <<: *wallet
    entrypoint: [rewards, migrate]
    environment:
      REWARDS_STORE: postgres://rewards_migrator@postgres/wallet
      PGPASSWORD: ${REWARDS_MIGRATOR_PASSWORD:?set it in deploy/.env}
    depends_on:
      postgres: { condition: service_healthy }

  rewards-worker:
    <<: *wallet
    entrypoint: [rewards, worker]
    restart: unless-stopped
    environment:
      <<: *as-rewards-worker
      REWARDS_BROKERS: kafka:19092
      REWARDS_WORKER_LISTEN: 0.0.0.0:9090
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, "http://127.0.0.1:9090/health/ready"]
    depends_on:
      rewards-migrate: { condition: service_completed_successfully }
      topics: { condition: service_completed_successfully }

  rewards-api:
    <<: *wallet
    entrypoint: [rewards, serve]
    restart: unless-stopped
    environment:
      <<: *as-rewards-worker
      REWARDS_LISTEN: 0.0.0.0:8080
      REWARDS_PLATFORM_COMPANY_ID: ${REWARDS_PLATFORM_COMPANY_ID:?set it in deploy/.env}
      REWARDS_JWT_SECRET: ${WALLET_JWT_SECRET:?set it in deploy/.env}
      REWARDS_JWT_ISSUER: ${WALLET_JWT_ISSUER:?set it in deploy/.env}
      REWARDS_JWT_AUDIENCE: ${WALLET_JWT_AUDIENCE:?set it in deploy/.env}
    ports: ["127.0.0.1:8081:8080"]
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, "http://127.0.0.1:8080/health/ready"]
    depends_on:
      rewards-migrate: { condition: service_completed_successfully }

  reconcile:
    <<: *wallet
    entrypoint: [sh, -c, "while :; do if bash /reconcile-daily /var/tmp; then sleep 1d; else sleep 10m; fi; done"]
    restart: unless-stopped
    init: true
    volumes: ["verdict:/var/tmp", "./reconcile-daily:/reconcile-daily:ro"]
    environment:
      WALLET_STORE: postgres://wallet_auditor@postgres/wallet
      PGPASSWORD: ${WALLET_AUDITOR_PASSWORD:?set it in deploy/.env}
      REWARDS_STORE: postgres://rewards_worker@postgres/wallet
      REWARDS_PGPASSWORD: ${REWARDS_WORKER_PASSWORD:?set it in deploy/.env}
    depends_on:
      worker: { condition: service_healthy }
      rewards-worker: { condition: service_healthy }

  # Shows Prometheus the file that `reconcile` leaves.
  verdict:
    image: prom/node-exporter:v1.9.1
    restart: unless-stopped
    command: [--collector.disable-defaults, --collector.textfile, --collector.textfile.directory=/verdict]
    volumes: ["verdict:/verdict:ro"]
    depends_on: [reconcile] # whose image makes the volume writable

  # Only on request, for commands that read: docker compose run --rm auditor verify
  auditor:
    <<: *wallet
    profiles: [audit]
    environment:
      WALLET_STORE: postgres://wallet_auditor@postgres/wallet
      PGPASSWORD: ${WALLET_AUDITOR_PASSWORD:?set it in deploy/.env}
    depends_on:
      postgres: { condition: service_healthy }

  # It does not wait for the worker, since one that never starts must raise an alert.
  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./prometheus:/etc/prometheus:ro
    healthcheck:
      <<: *check
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/wallet.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/datasources.yml:/etc/grafana/provisioning/datasources/wallet.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/wallet.yml:ro
      - ./grafana/wallet.json:/etc/grafana/dashboards/wallet.json:ro
      - ./grafana/rewards.json:/etc/grafana/dashboards/rewards.json:ro
    healthcheck:
      <<: *check
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]
    depends_on:
      prometheus: { condition: service_healthy }

volumes:
  postgres:
  kafka:
  prometheus:
  grafana:
  verdict:
